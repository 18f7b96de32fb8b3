import { crossValidate, dataset, epochs, random, score, series, split } from 'bochner';
import { expect, test } from 'vitest';
import { DESCRIBERS } from '../dist/summaries/index.js';

const textOf = (result) => DESCRIBERS.get(result.kind)([result]);
const data = dataset({
  x: [1, 2, 3, 4, 5, 6, 7, 8],
  labels: ['ill', 'ill', 'ill', 'ill', 'well', 'well', 'well', 'well'],
  groups: [1, 1, 2, 2, 3, 3, 4, 4],
  features: ['age'],
  credit: { source: 'A test', license: 'MIT', citation: 'None' },
});

test('a data set, a split and epochs say what they hold', () => {
  expect(textOf(data)).toMatch(
    /^8 examples of 1 feature, in 4 groups. Classes: ill \(4\), well \(4\).\nFeatures +age\nSource +A test/,
  );
  expect(textOf(split(data, { test: 0.5 }))).toContain(
    'Test   4 examples of 1 feature, in 2 groups. Classes: ill (2), well (2).',
  );
  const channel = series(random().normals(100), { fs: 10, timeUnit: 'second', name: 'O1' });
  expect(textOf(epochs(channel, { duration: 2 }))).toBe('5 epochs of 2 seconds, in 1 channel: O1.');
});

test('scores are a table, with the range over the splits and the warnings', () => {
  const threshold = (x) => Array.from(x.data, (age) => (age < 4 ? 'ill' : 'well'));
  expect(textOf(crossValidate(data, () => threshold, { folds: 'each' })).split('\n')).toEqual([
    '8 held-out predictions from 4 leave-one-out splits of whole groups',
    'Accuracy             87.5%  (50.0% to 100.0% by split)',
    'Balanced accuracy    87.5%',
    'F1                   0.873',
    '',
    'True ↓  predicted →  ill  well',
    'ill                    3     1',
    'well                   0     4',
  ]);
  expect(textOf(crossValidate(data, () => threshold, { ignoreGroups: true }))).toContain(
    'Note: Some groups are on both sides',
  );
  expect(textOf(score({ y: [1, 3] }, [1, 2]))).toMatch(/Mean squared error +0.5\nMean absolute error +0.5\nR² +0.5$/);
});

test('a recording lists its channels by rate and unit', () => {
  const channel = (name, fs) => series(new Float64Array(10 * fs), { name, fs, timeUnit: 'second', unit: 'mV' });
  const channels = [channel('O1', 250), channel('Pulse', 1), channel('O2', 250)];
  expect(textOf({ kind: 'recording', warnings: [], channels, annotations: [{ text: 'Blink' }] }).split('\n')).toEqual([
    'A recording of 3 channels',
    '2,500 samples at 250 Hz (mV): O1, O2',
    '10 samples at 1 Hz (mV): Pulse',
    '1 annotation: Blink',
  ]);
});

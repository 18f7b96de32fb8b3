import * as b from 'bochner';
import { describe, expect, test } from 'vitest';
import { fileWriter } from '../support/files.js';
import { EXAMPLES, good, rows, SERIES, testOddInput } from '../support/odd-input.js';

const write = fileWriter();
const labelled = (x) => ({ x, labels: good.slice(0, x?.length).map((_, row) => row % 2) });
const first = (x) => new Array(x.shape[0]).fill(0);

describe('examples', () => {
  const scaled = (method) => (x) => b.applyScaling(x, b.fitScaling(x, { method }));
  const calls = {
    dataset: (x) => b.dataset(labelled(x)),
    'dataset, as y': (y) => b.dataset({ x: rows, y }),
    split: (x) => b.split(labelled(x), { test: 0.3, scale: 'standard' }),
    splits: (x) => b.splits(labelled(x), { folds: 2, method: 'time' }),
    crossValidate: (x) => b.crossValidate(labelled(x), () => first, { scale: 'sphere' }),
    'standard scaling': scaled('standard'),
    'range scaling': scaled('range'),
    'sphere scaling': scaled('sphere'),
    applyScaling: (x) => b.applyScaling(x, b.fitScaling(rows, { method: 'sphere' })),
    'score, of outputs': (mean) => b.score(labelled(rows), { mean }),
  };
  testOddInput(calls, rows, EXAMPLES);
});

describe('lists', () => {
  const calls = {
    labels: (labels) => b.split({ x: good, labels }),
    groups: (groups) => b.splits({ x: good, groups }),
    classes: (classes) => b.dataset({ x: good, labels: good, classes }),
    'score, of targets': (y) => b.score({ y }, good),
    'score, of values': (mean) => b.score({ y: good }, mean),
    'score, of both': (y) => b.score({ y }, Array.isArray(y) ? y.toReversed() : y),
    'score, of labels': (labels) => b.score({ labels: good }, labels),
  };
  testOddInput(calls, good, SERIES);
});

describe('options', () => {
  const NUMBERS = {
    zero: 0,
    negative: -1,
    NaN,
    infinite: Infinity,
    absurd: 1e12,
    huge: 1e308,
    tiny: 1e-308,
    text: '2',
  };
  const finite = (result) => JSON.stringify(result, (_, value) => (Math.abs(value) === Infinity ? 'NaN' : value));
  const data = labelled(rows);
  const calls = {
    'moons, size': (size) => b.moons({ size }),
    'moons, noiseStd': (noiseStd) => b.moons({ noiseStd }),
    signs: (size) => b.signs({ trainSize: size, testSize: size }),
    'noisyFunction, size': (size) => b.noisyFunction(Math.sin, { size }),
    'noisyFunction, range': (end) => b.noisyFunction(Math.sin, { range: [-1e308, end] }),
    'noisyFunction, value': (value) => b.noisyFunction(() => value),
    'tones, length': (length) => b.tones({ periods: [9], length }),
    'tones, period': (period) => b.tones({ periods: [period], fs: period }),
    'tones, amplitude': (size) => finite(b.tones({ periods: [9], amplitudes: [size], noiseStd: size })),
    ...Object.fromEntries(
      ['lengthScale', 'variance', 'noiseStd'].map((name) => [
        `exponentialProcess, ${name}`,
        (value) => b.exponentialProcess({ noiseStd: 1, [name]: value }).simulate({ length: 9 }),
      ]),
    ),
    ...Object.fromEntries(
      ['test', 'train', 'folds', 'repeats', 'seed'].map((name) => [
        `splits, ${name}`,
        (value) => b.splits(data, { [name]: value }),
      ]),
    ),
    'split, gap': (gap) => b.split(data, { method: 'time', gap }),
  };
  testOddInput(calls, 3, NUMBERS);
});

describe('recordings', () => {
  const calls = {
    epochDataset: (x) =>
      b.epochDataset([{ epochs: b.epochs(b.series(x), { duration: 32 }), label: 1 }], { features: ['spectralPower'] }),
  };
  testOddInput(calls, good, SERIES);
});

test.each([1e-140, 1e140])('at a scale of %d the scalings and the scores are those at 1', (scale) => {
  const x = rows.map((row) => row.map((value) => scale * value));
  for (const method of ['standard', 'range', 'sphere'])
    expect(b.applyScaling(x, b.fitScaling(x, { method }))).toAgreeWith(
      b.applyScaling(rows, b.fitScaling(rows, { method })),
      1e-12,
    );
  const [own, usual] = [x, rows].map((y) => b.score({ y }, y.toReversed()));
  expect([own.rmse / scale, own.mae / scale, own.r2]).toAgreeWith([usual.rmse, usual.mae, usual.r2], 1e-12);
});

test.each([1e-160, 1e160])('at a scale of %d they are refused', (scale) => {
  const y = good.map((value) => scale * value);
  expect(() => b.fitScaling(y)).toThrow('too large or too small');
  expect(() => b.score({ y }, y.toReversed())).toThrow('too large or too small');
});

test('more splits than the heap holds are refused at once', () => {
  const data = b.moons({ size: 10_000 });
  expect(() => b.splits(data, { folds: 'each' })).toThrow('limit of 50 million');
  expect(() => b.crossValidate(data, () => first, { repeats: 100_000 })).toThrow('the limit is 50 million');
});

test.each([undefined, 7, '', 'a\0b'])('the path %j is refused with a reason', async (path) => {
  for (const call of [b.readSeries, b.readRecording, b.readTable, b.load, (own) => b.save(good, own)])
    await expect(call(path)).rejects.toThrow(/expected the path|no such file|must end in|null bytes/);
});

test.each([
  [() => b.mnist({ trainSize: 1e12 }), 'trainSize'],
  [() => b.eegAlzheimer({ feature: 1 }), 'feature'],
  [() => b.readSeries(write('far.csv', 't,v\n-1e308,1\n0,2\n1e308,3\n')), 'too large or too small'],
  [() => b.readSeries(write('near.csv', 't,v\n0,1\n1e-320,2\n2e-320,3\n')), 'too large or too small'],
  [() => b.readTable(write('one.csv', 'a,b\n1,2\n'), { shape: [1e12] }), 'do not fill the shape'],
])('call %# is refused', async (call, cause) => {
  await expect(call()).rejects.toThrow(cause);
});

test.each(Object.entries({ ...SERIES, ...EXAMPLES }))(
  'what is %s is saved and comes back, or is refused',
  async (_, value) => {
    for (const ending of ['json', 'csv', 'npy']) {
      const path = write(`odd.${ending}`);
      const refusal = await b.save(value, path).catch(({ message }) => message);
      if (refusal) expect(refusal).toMatch(/^save: .*(expected|must be|cannot be stored|holds text)/);
      else if (ending === 'json') expect(await b.load(path)).toEqual(value);
    }
  },
);

import {
  epochDataset,
  epochs,
  exponentialProcess,
  moons,
  noisyFunction,
  random,
  series,
  signs,
  spectralPower,
  tones,
} from 'bochner';
import { expect, test } from 'vitest';

test('signs are those of their inputs', () => {
  const { train, test: held } = signs({ trainSize: 4, testSize: 50 });
  expect(train.x).toAgreeWith([-3, -1, 1, 3].map((third) => (third * Math.PI) / 3));
  expect([...train.y.data]).toEqual([1, 0, 1, 0, 0, 1, 0, 1]);
  expect(held.labels).toEqual([...held.x.data].map(Math.sign));
});

test('a noisy function has the noise that was asked for', () => {
  const { x, y } = noisyFunction(Math.sin, { size: 5000, range: [-2, 1], noiseStd: 0.3 });
  expect(Math.hypot(...y.data.map((value, row) => value - Math.sin(x.data[row]))) / Math.sqrt(5000)).toBeCloseTo(
    0.3,
    1,
  );
  expect([Math.min(...x.data), Math.max(...x.data)]).toAgreeWith([-2, 1], 0.01);
  expect(() => noisyFunction(Math.log)).toThrow('must be a finite number, got NaN');
});

test('moons without noise lie on their two circles', () => {
  const { x, labels } = moons({ size: 20, noiseStd: 0 });
  expect(x.toArray().map(([u, v], row) => Math.hypot(u - labels[row], v - labels[row] / 2))).toAgreeWith(
    Array(20).fill(1),
  );
});

test.each([0, 0.7, 30])('the exponential process with noise %f has its covariance', (noiseStd) => {
  expect(exponentialProcess({ lengthScale: 4, variance: 2, noiseStd }).autocovariance({ lags: 3 })).toAgreeWith(
    [0, 1, 2, 3].map((lag) => 2 * Math.exp(-lag / 4) + (lag === 0 ? noiseStd ** 2 : 0)),
    1e-12,
  );
});

test('tones have their periods and amplitudes', () => {
  const tide = tones({ periods: [12, 3], amplitudes: [2, 1], noiseStd: 0, fs: 2, length: 2400 });
  expect(spectralPower(tide, { frequency: [0.08, 0.09] })).toBeCloseTo(2, 2);
  expect(spectralPower(tide)).toBeCloseTo(2.5, 10);
  expect(() => tones({ periods: [2] })).toThrow('exceed two samples');
});

const LEVELS = { A: 10, B: 20, C: 30 };
const features = [({ values }) => ({ level: Math.round(values[0] / 10) })];

function recording(names, fs = 100) {
  const values = (name) =>
    random(1)
      .normals(3 * fs)
      .map((value) => value + LEVELS[name]);
  return epochs(
    names.map((name) => series(values(name), { fs, name })),
    { duration: 1 },
  );
}

test('epochs become a data set by the names of their channels, with each recording as a group', () => {
  const data = epochDataset(
    [
      { epochs: recording(['A', 'B']), label: (start, end) => (end <= 1 ? 'rest' : start >= 2 ? 'task' : undefined) },
      { epochs: recording(['B', 'A'], 50), label: 'rest' },
    ],
    { features },
  );
  expect(data).toMatchObject({
    features: ['A level', 'B level'],
    labels: ['rest', 'task', 'rest', 'rest', 'rest'],
    groups: [1, 1, 2, 2, 2],
    warnings: [expect.stringContaining('differ in sampling rate')],
  });
  expect(data.x.toArray()).toEqual(Array(5).fill([1, 2]));
});

test('recordings must have the same channels and the same fields', () => {
  const first = { epochs: recording(['A', 'B']), group: 'one' };
  expect(() => epochDataset([first, { epochs: recording(['A', 'C']), group: 'two' }], { features })).toThrow(
    "column 'B level'",
  );
  expect(() => epochDataset([first, { epochs: first.epochs }], { features })).toThrow('recording 2 has no group');
});

import { toBundle } from '@bochner/views';
import * as b from 'bochner';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sceneOf } from '../dist/scenes/index.js';
import { pack, packPositions, unpack } from '../dist/values.js';

const highest = (values) => values.reduce((a, b) => Math.max(a, b));
const noise = (length, seed = 0) => b.random(seed).normals(length);
const gram = (count, seed) => b.linear().gram(b.ndarray(noise(count * 50, seed), [count, 50]));

/** The size as a notebook saves it, with each entry of a list on an indented line. */
async function expectSmall(value) {
  const bundle = await toBundle(value);
  expect(JSON.stringify({ cells: [{ outputs: [bundle] }] }, null, 1).length).toBeLessThan(1e6);
  expect(bundle.data['text/plain']).toContain('is reduced from');
}

test('a spectrum of a million points keeps a peak one point wide, on either axis', async () => {
  const spectrum = b.periodogram(noise(2 ** 21).map((value, t) => value + Math.sin(t)));
  await expectSmall(spectrum);
  for (const xScale of ['linear', 'log']) {
    const [{ x, y }] = sceneOf(b.plot(spectrum, { yScale: 'linear', xScale })).panels[0].layers;
    expect(highest(y)).toAgreeWith(highest(spectrum.power), 1e-4);
    expect(x[y.indexOf(highest(y))]).toAgreeWith(1 / (2 * Math.PI), 1e-5);
  }
});

test('a 2,000 × 2,000 matrix keeps its diagonal and a lone high entry', async () => {
  const x = b.ndarray(noise(2000 * 50), [2000, 50]);
  x.data.copyWithin(1234 * 50, 77 * 50, 78 * 50);
  const matrix = b.matern({ lengthScale: 4 }).gram(x);
  await expectSmall(matrix);
  const { raster } = sceneOf(b.plot(matrix)).panels[0];
  const ones = [...raster.values.keys()].filter((at) => raster.values[at] > 0.999);
  const places = ones.map((at) => raster.place(Math.floor(at / raster.columns), at % raster.columns));
  expect(places.filter(([row, column]) => row !== column)).toEqual([
    [77, 1234],
    [1234, 77],
  ]);
  expect(places).toHaveLength(raster.rows + 2);
});

const eight = (make) => Array.from({ length: 8 }, (_, seed) => make(seed));

test.each([
  [
    'eight spectra',
    () =>
      b.plot(
        eight((seed) => b.periodogram(noise(20000, seed))),
        { layout: 'sideBySide' },
      ),
  ],
  ['eight series', () => eight((seed) => b.series(noise(20000, seed)))],
  [
    'eight posteriors',
    () =>
      b.plot(
        eight((seed) => b.bayesianAr(noise(5000, seed), { order: 60, draws: 500 })),
        { layout: 'sideBySide', draws: true },
      ),
  ],
  ['eight matrices', () => eight((seed) => gram(300, seed))],
  [
    'two matrices and their difference',
    () =>
      b.plot(b.mlp().kernels(b.ndarray(noise(300 * 3072), [300, 3072])), { difference: true, imageShape: [32, 32, 3] }),
  ],
  [
    'a comparison of widths',
    () =>
      b.compareWidths(
        b.mlp(),
        { x: b.ndarray(noise(150 * 20), [150, 20]), y: noise(150) },
        { widths: [2, 4, 8, 16], steps: 64, seeds: 1, learningRate: 0.01 },
      ),
  ],
  ['a spectrogram', () => b.spectrogram(noise(1e6))],
  [
    'a cloud of points',
    () =>
      b.chart(
        Array.from(noise(50000), (y, at) => ({ x: Math.sin(at), y })),
        { x: 'x', y: 'y', mark: 'point' },
      ),
  ],
])('noise, which compresses worst, stays under 1 MB: %s', (_, make) => expectSmall(make()));

test.each([
  ['spectra', (seed) => b.periodogram(noise(20000, seed)), true],
  ['posteriors', (seed) => b.bayesianAr(noise(2000, seed), { order: 30, draws: 500 }), true],
  ['matrices', (seed) => gram(200, seed), true],
  ['spectrograms', (seed) => b.spectrogram(noise(1e5, seed)), false],
])('a sheet of eight figures stays under 1 MB: %s', async (_, make, isLive) => {
  const bundle = await toBundle(eight((seed) => b.plot(make(seed))));
  expect(JSON.stringify({ cells: [{ outputs: [bundle] }] }, null, 1).length).toBeLessThan(1e6);
  expect(bundle.data).toHaveProperty(['image/png']);
  expect('application/vnd.bochner.figure.v1+json' in bundle.data).toBe(isLive);
  expect(bundle.data['text/plain'].includes('too large for a notebook to keep live')).toBe(!isLive);
});

test('packed numbers keep five digits at any size and offset, and their gaps', () => {
  const scaled = fc.record({
    seed: fc.nat(),
    power: fc.integer({ min: -60, max: 60 }),
    offset: fc.constantFrom(0, 1e6),
  });
  fc.assert(
    fc.property(scaled, ({ seed, power, offset }) => {
      const values = noise(100, seed).map((value) => (value + offset) * 10 ** power);
      const spread = noise(100, seed).map((value) => 10 ** (power + 5 * value));
      const steps = values.map((_, at) => (offset + at / 7) * 10 ** power);
      const read = (list, packer) => unpack(JSON.parse(JSON.stringify(packer(list))));
      expect(highest(read(values, pack).map((value, at) => Math.abs(value - values[at])))).toBeLessThan(
        5e-5 * 10 ** power,
      );
      expect(highest(read(spread, pack).map((value, at) => Math.abs(value / spread[at] - 1)))).toBeLessThan(2e-5);
      expect(highest(read(steps, packPositions).map((value, at) => Math.abs(value - steps[at])))).toBeLessThan(
        1e-4 * 10 ** power,
      );
      expect(read(spread.with(3, NaN).with(4, 0), pack).slice(3, 6)).toEqual(
        Float64Array.of(NaN, 0, read(spread, pack)[5]),
      );
    }),
  );
});

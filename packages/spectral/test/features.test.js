import {
  arma,
  epochFeatures,
  epochs,
  higuchiDimension,
  lempelZiv,
  random,
  relativePower,
  resample,
  sampleEntropy,
  series,
  spectralPower,
} from 'bochner';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const noise = random(1).normals(100_000);
const ramp = (length) => Array.from({ length }, (_, t) => t);
const wave = (fs, length, ...parts) =>
  ramp(length).map((t) =>
    parts.reduce((total, [hertz, size]) => total + size * Math.sin((2 * Math.PI * hertz * t) / fs), 0),
  );

describe('the Higuchi dimension', () => {
  test('is 1 for a line, 1.5 for a random walk and 2 for white noise', () => {
    let position = 0;
    expect(higuchiDimension(ramp(103).map((t) => 3 * t - 7))).toBeCloseTo(1, 12);
    expect(higuchiDimension(noise.map((step) => (position += step)))).toBeCloseTo(1.5, 2);
    expect(higuchiDimension(noise)).toBeCloseTo(2, 2);
  });

  test('of five samples, by hand', () => {
    // L(1) = 3 + 2 + 4 + 3. At lag 2 the curves 0, 1, 2 and 3, 5 have lengths 2·4/(2·2)/2 = 1 and 2·4/(1·2)/2 = 2.
    expect(higuchiDimension([0, 3, 1, 5, 2], { lags: 2 })).toBeCloseTo(Math.log2((3 + 2 + 4 + 3) / 1.5), 12);
  });

  test('names why it is undefined', () => {
    expect(() => higuchiDimension(Array(30).fill(1))).toThrow('is constant');
    expect(() => higuchiDimension(ramp(30).map((t) => t % 3))).toThrow('repeats every 3 samples');
    expect(() => higuchiDimension(ramp(19))).toThrow('at least 20 samples');
    expect(() => higuchiDimension([...ramp(30), NaN])).toThrow('sample 30 is missing');
  });
});

describe('Lempel-Ziv complexity', () => {
  const phrases = (bits) => lempelZiv([...bits].map(Number), { threshold: 0.5, normalize: false });

  function byDefinition(bits) {
    let count = 0;
    for (let start = 0, end = 1; start < bits.length; count++, start = end++)
      while (end < bits.length && bits.slice(0, end - 1).includes(bits.slice(start, end))) end++;
    return count;
  }

  test.each([
    ['0001101001000101', 6], // 0 · 001 · 10 · 100 · 1000 · 101
    ['0000000000', 2],
    ['0101010101', 3],
    ['01', 2],
  ])('of %s is %i', (bits, count) => expect(phrases(bits)).toBe(count));

  test('is that of the definition', () => {
    const runs = fc.array(fc.constantFrom('0', '1', '01', '000', '0110'), {
      minLength: 2,
      maxLength: 300,
      size: 'max',
    });
    fc.assert(
      fc.property(runs, (parts) => phrases(parts.join('')) === byDefinition(parts.join(''))),
      { numRuns: 300 },
    );
  });

  test('nears 1 for noise about any level, and 0 for a rhythm', () => {
    expect(lempelZiv(noise.map((value) => 50 + Math.exp(value)))).toBeCloseTo(1, 1);
    expect(lempelZiv(wave(250, 100_000, [10.01, 1]))).toBeLessThan(0.01);
  });
});

describe('sample entropy', () => {
  function byDefinition(values, order, tolerance) {
    const mean = values.reduce((a, b) => a + b) / values.length;
    const radius = tolerance * Math.sqrt(values.reduce((total, v) => total + (v - mean) ** 2, 0) / values.length);
    let [shorter, longer] = [0, 0];
    for (let i = 0; i < values.length - order; i++) {
      for (let j = 0; j < i; j++) {
        let same = 0;
        while (same <= order && Math.abs(values[i + same] - values[j + same]) <= radius) same++;
        shorter += same >= order;
        longer += same > order;
      }
    }
    return Math.log(shorter / longer);
  }

  test('is −ln erf(r/2) for white noise, ln k for k symbols, and 0 for a cycle', () => {
    expect(sampleEntropy(noise)).toBeCloseTo(-Math.log(0.1124629160182849), 2);
    const source = random(2);
    expect(sampleEntropy(ramp(20_000).map(() => Math.floor(4 * source.uniform())))).toBeCloseTo(Math.log(4), 2);
    expect(sampleEntropy(ramp(500).map((t) => t % 5))).toBe(0);
  });

  test('counts the pairs that the definition counts, with ties and at any order', () => {
    const cases = fc.record({
      length: fc.integer({ min: 200, max: 1500 }),
      order: fc.integer({ min: 1, max: 4 }),
      tolerance: fc.constantFrom(0.45, 0.8, 9),
      grain: fc.constantFrom(1, 1e6),
      seed: fc.nat(),
    });
    fc.assert(
      fc.property(cases, ({ length, order, tolerance, grain, seed }) => {
        const values = arma({ ar: [0.8] })
          .simulate({ length, seed })
          .values.map((value) => Math.round(grain * value));
        expect(sampleEntropy(values, { order, tolerance })).toBe(byDefinition(values, order, tolerance));
      }),
    );
    const long = noise.subarray(0, 12_000);
    expect(sampleEntropy(long)).toBe(byDefinition(long, 2, 0.2));
  });

  test('is refused where it is undefined or too long', () => {
    expect(() => sampleEntropy([1, 5, 2, 9, 4, 7])).toThrow('no two stretches of 3 samples match');
    expect(() => sampleEntropy(new Float64Array(5e6 + 1))).toThrow('Cut the series into epochs');
  });
});

describe('power', () => {
  const mixed = series(wave(256, 1280, [2, 1], [6, 2], [10.3, 4], [20, 2], [60, 5]), { fs: 256, timeUnit: 'second' });

  test('of a sinusoid is half its squared amplitude, and over all frequencies the variance', () => {
    expect(spectralPower(mixed, { frequency: [8, 13] })).toBeCloseTo(8, 1);
    expect(spectralPower(mixed, { frequency: [40, Infinity], segment: 256 })).toBeCloseTo(12.5, 4);
    expect(spectralPower([1, 2, 1, -1, 1.5])).toBeCloseTo(1.04, 12);
    expect(spectralPower([1, -1, 1, -1])).toBeCloseTo(1, 12);
  });

  test('of white noise is in proportion to the bandwidth', () => {
    const shares = relativePower(noise, { fs: 100 });
    expect(Object.values(shares)).toAgreeWith(
      [3.5, 4, 5, 17, 15].map((width) => width / 44.5),
      0.02,
    );
    expect(Object.values(shares).reduce((a, b) => a + b)).toBeCloseTo(1, 12);
  });

  test('is shared out among the bands, and the mains hum is left out', () => {
    expect(Object.values(relativePower(mixed))).toAgreeWith([0.04, 0.16, 0.64, 0.16, 0], 1e-3);
    expect(relativePower(mixed, { bands: { slow: [1, 15], fast: [15, 100] } }).fast).toBeCloseTo(29 / 50, 3);
  });

  test('takes in the end of the epoch', () => {
    const late = mixed.values.map((value, t) => (t < 1024 ? 0 : value));
    expect(spectralPower(late, { fs: 256, frequency: [0.5, 45] })).toBeGreaterThan(0.01);
  });

  test('refuses bands that the series does not have', () => {
    expect(() => relativePower(noise)).toThrow('Check fs');
    expect(() => relativePower(series(noise, { fs: 365, timeUnit: 'year' }))).toThrow('counts years');
    expect(() => relativePower(Array(500).fill(2), { fs: 100 })).toThrow('constant');
  });
});

describe('epochs', () => {
  const channel = (values, fs, name, start) => series(values, { fs, name, start, timeUnit: 'second', unit: 'µV' });

  test('lie on one grid over the shared time, and each channel keeps its rate', () => {
    const cut = epochs([channel(ramp(46), 4, 'A'), channel(ramp(20), 2, 'B', 1)], { duration: 4, overlap: 1 });
    expect([...cut.starts]).toEqual([1, 4, 7]);
    expect(cut.series[0][1]).toMatchObject({ fs: 4, start: 4, name: 'A', unit: 'µV' });
    expect([...cut.series[0][1].values]).toEqual(ramp(16).map((t) => t + 16));
    expect([...cut.series[1][2].values]).toEqual(ramp(8).map((t) => t + 12));
    expect(epochs(ramp(30), { duration: 0.3, fs: 10 }).starts.length).toBe(10);
  });

  test('with a gap, padding or a spike are left out, and said to be', () => {
    const values = noise.slice(0, 500).fill(0, 470);
    [values[150], values[250]] = [NaN, 40];
    const cut = epochs([channel(noise.slice(0, 500), 100, 'A'), channel(values, 100, 'B')], {
      duration: 1,
      maxRange: 20,
    });
    expect([...cut.starts]).toEqual([0, 3]);
    expect(cut.leftOut).toEqual(['gap', 'range', 'flat'].map((reason, k) => ({ start: 2 ** k, channel: 'B', reason })));
    expect(cut.warnings).toEqual([expect.stringContaining('Of 5 epochs, left out 1 for a gap in B')]);
    expect(epochs(values, { duration: 100, maxFlat: 1 }).starts.length).toBe(4);
  });

  test.each([
    [{ duration: 11 }, 'at most the 10 seconds'],
    [{ duration: 2, overlap: 2 }, 'exceed overlap'],
    [{ duration: 2, maxRange: 0.01 }, 'every epoch was left out: 5 for a range above maxRange in A'],
  ])('%j is refused', (options, cause) => {
    expect(() => epochs(channel(noise.slice(0, 1000), 100, 'A'), options)).toThrow(cause);
  });

  test('become a table with named columns', () => {
    const cut = epochs([channel(noise.slice(0, 1500), 100, 'A'), channel(ramp(1500), 100, 'B')], { duration: 5 });
    const { x, features } = epochFeatures(cut, { features: ['higuchi', ({ values }) => ({ first: values[0] })] });
    expect(features).toEqual(['A higuchi', 'A first', 'B higuchi', 'B first']);
    expect(x.toArray()[2].slice(1)).toAgreeWith([noise[1000], 1, 1000]);
    expect(epochFeatures(cut).x.shape).toEqual([3, 18]);
    expect(() => epochFeatures(cut, { features: [() => 3] })).toThrow('in the epoch of A at 0, a feature must give');
    expect(() => epochFeatures(cut, { features: ['higuchi', 'higuchi'] })).toThrow(
      "two columns would be named 'A higuchi'",
    );
  });
});

describe('resample', () => {
  test.each([
    [500, 80],
    [160, 256],
    [250, 100 * Math.SQRT2],
  ])('from %d to %d keeps what the lower rate holds, and removes the rest', (from, to) => {
    const lower = Math.min(from, to);
    const kept = [
      [3, 1],
      [0.42 * lower, 1],
    ];
    const removed = from > to ? [[0.58 * lower, 1]] : [];
    const result = resample(series(wave(from, 4 * from + 1, ...kept, ...removed), { fs: from, start: 7, name: 'A' }), {
      fs: to,
    });
    expect(result).toMatchObject({ fs: to, start: 7, name: 'A' });
    expect(result.values.length).toBe(Math.floor(4 * to) + 1);
    expect(result.values.slice(30, -30)).toAgreeWith(wave(to, result.values.length, ...kept).slice(30, -30), 1e-3);
  });

  test('keeps a level exactly, up to the ends, and a gap as a gap', () => {
    const { values } = resample(
      ramp(200).map((t) => (t === 100 ? NaN : 0.1)),
      { fs: 0.5 },
    );
    expect([...values]).toEqual(ramp(100).map((t) => (Math.abs(t - 50) <= 16 ? NaN : 0.1)));
  });
});

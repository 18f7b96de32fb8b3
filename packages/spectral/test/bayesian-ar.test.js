import { bayesianAr, random, series, sunspots } from 'bochner';
import { expect, test } from 'vitest';

const years = await sunspots();

function ar1(coefficient, length, seed) {
  const x = random(seed).normals(length);
  for (let t = 1; t < length; t++) x[t] += coefficient * x[t - 1];
  return x;
}

test('the first 51 years of sunspots peak at 0.0908 a year, within 0.084 to 0.100', () => {
  const early = years.slice({ to: 1750 });
  expect(early.values.length).toBe(51);
  const prior = { lambda: 0.001, alpha: 0.001, beta: 0.001 };
  const { frequency } = bayesianAr(early, { order: 9, prior, draws: 40_000 }).peak({ frequency: [0.02, 0.5] });
  expect(frequency.median).toBeCloseTo(0.0908, 3);
  expect(frequency.lower).toBeCloseTo(0.084, 3);
  expect(Math.abs(frequency.upper - 0.1)).toBeLessThan(0.002);
});

test('all 309 years peak at 0.095 with no options', () => {
  const { frequency, period, probability, units } = bayesianAr(years).peak();
  expect(frequency.median).toBeCloseTo(0.095, 3);
  expect(period.median * frequency.median).toBeCloseTo(1, 12);
  expect(probability).toBeGreaterThan(0.99);
  expect(units.time).toBe('year');
});

test('the density is one-sided and per unit of fs', () => {
  const { frequency, power } = bayesianAr(ar1(0.5, 200_000, 1), { fs: 64 }).psd({ points: 1025 });
  expect(frequency.at(-1)).toBe(32);
  expect(power[512]).toAgreeWith(0.025, 0.02);
  expect((power.reduce((total, value) => total + value) * 32) / 1025).toAgreeWith(4 / 3, 0.02);
});

test.each([
  [1e-6, 0],
  [1e6, 0],
  [1, 1e6],
])('scaling by %d and adding %d changes only the unit', (scale, offset) => {
  const { lower } = bayesianAr(years.values.map((value) => scale * value + offset)).psd();
  expect(lower.map((value) => value / scale ** 2)).toAgreeWith(bayesianAr(years).psd().lower, 1e-7);
});

test.each([0, 0.9])('AR(1) noise with coefficient %d has no confident peak', (coefficient) => {
  for (let seed = 0; seed < 5; seed++) {
    const { probability, frequency, warnings } = bayesianAr(ar1(coefficient, 400, seed), { draws: 500 }).peak();
    expect(probability).toBeLessThan(0.5);
    expect(frequency.median).toBeGreaterThan(0);
    expect(warnings.join()).toContain('probably no peak');
  }
});

test('a tone without noise is found exactly', () => {
  const tone = Array.from({ length: 300 }, (_, t) => Math.sin(2 * Math.PI * 0.123 * t));
  expect(bayesianAr(tone).peak().frequency.median).toBeCloseTo(0.123, 5);
});

test('bad input gets a message that says what to do', () => {
  expect(() => bayesianAr(Array(30).fill(1))).toThrow('the series is constant');
  expect(() => bayesianAr([1, 2, 3])).toThrow('at least 10 samples, got 3');
  expect(() => bayesianAr([...years.values, Infinity])).toThrow('sample 309 is Infinity');
  expect(() => bayesianAr(years, { prior: { lambda: 1, alpha: 1, beta: 1 } })).toThrow('needs an order');
  expect(() => bayesianAr(years, { fs: 12 })).toThrow('the series has fs 1');
  expect(() => bayesianAr(years).peak({ period: [0.5, 1] })).toThrow('beyond the highest frequency');
  expect(() => series([1, 2, 3], { start: 1700 }).slice({ from: 0, to: 2 })).toThrow('runs from 1700 to 1702');
});

import { arma, bayesianAr, bayesianArma, random } from 'bochner';
import { expect, test } from 'vitest';

const model = arma({ ar: [1.058, -0.81], mean: 10 });
const whole = model.simulate({ length: 2000, seed: 3 }).values;
const source = random(9);
const PATTERNS = {
  'random gaps': () => source.uniform() < 0.1,
  'long outages': (t) => t % 1000 >= 2 && t % 1000 < 102,
};
const mean = (values) => values.reduce((a, b) => a + b) / values.length;
const width = ({ lower, upper }) => mean(upper.map((value, at) => Math.log(value / lower[at])));

test.each(Object.entries(PATTERNS))('with %s the band is barely wider', (_, isMissing) => {
  const gappy = whole.map((value, t) => (isMissing(t) ? NaN : value));
  const gaps = [...gappy.keys()].filter((t) => Number.isNaN(gappy[t]));
  const posterior = bayesianAr(gappy);
  expect(posterior.samples).toEqual({ used: 2000 - gaps.length, missing: gaps.length });
  expect(width(posterior.psd()) / width(bayesianAr(whole).psd())).toBeLessThan(1.3);
  expect(posterior.psd().power.map(Math.log)).toAgreeWith(model.psd().power.map(Math.log), 0.1);
});

test.each(Object.entries(PATTERNS))(
  'the intervals that fill %s hold the true values as often as they claim',
  (_, isMissing) => {
    const hits = Array.from({ length: 30 }, (_, seed) => {
      const truth = model.simulate({ length: 1000, seed }).values;
      const gappy = truth.map((value, t) => (isMissing(t) ? NaN : value));
      const { lower, upper, values } = bayesianAr(gappy, { order: 4, draws: 200 }).fillGaps({ level: 0.9 });
      expect(values.map((value, t) => (Number.isNaN(gappy[t]) ? NaN : value))).toEqual(gappy);
      return mean(
        [...truth.keys()]
          .filter((t) => Number.isNaN(gappy[t]))
          .map((t) => Number(lower[t] < truth[t] && truth[t] < upper[t])),
      );
    });
    expect(Math.abs(mean(hits) - 0.9)).toBeLessThan(0.03);
  },
);

test('one missing sample of an AR(1) has its known mean and variance', () => {
  const x = arma({ ar: [0.6] })
    .simulate({ length: 30_000 })
    .values.with(100, NaN);
  const { values, upper } = bayesianAr(x, { order: 1 }).fillGaps({ draws: 20_000 });
  expect(values[100]).toBeCloseTo((0.6 * (x[99] + x[101])) / 1.36, 1);
  expect(upper[100] - values[100]).toAgreeWith(1.96 / Math.sqrt(1.36), 0.03);
});

test.each(
  Object.entries({
    NUTS: (x) => bayesianAr(x, { order: 2, method: 'nuts', draws: 1000, warmup: 200 }),
    'the stationary model': (x) => bayesianAr(x, { order: 2, stationary: true, draws: 1000, warmup: 200 }),
    ARMA: (x) => bayesianArma(x, { order: [2, 0], draws: 1000, warmup: 100 }),
  }),
)('%s agrees with the closed form across gaps', (_, fit) => {
  const gappy = whole.slice(0, 600).map((value, t) => (t % 7 === 3 ? NaN : value));
  const [sampled, closed] = [fit(gappy), bayesianAr(gappy, { order: 2 })].map((posterior) => posterior.coefficients());
  for (const edge of ['lower', 'upper']) expect(sampled.ar[edge]).toAgreeWith(closed.ar[edge], 0.015);
  expect(sampled.variance.median).toAgreeWith(closed.variance.median, 0.03);
});

test('too little data is refused', () => {
  expect(() => bayesianAr([NaN, NaN, NaN])).toThrow('every sample is missing');
  expect(() => bayesianAr(whole.map((value, t) => (t % 10 ? NaN : value)))).toThrow('90% of the samples are missing');
});

test('padding at the ends does not change the fit of a smooth signal', () => {
  const { values } = arma({ ar: [2.7607, -3.8106, 2.6535, -0.9238] }).simulate({ length: 600, seed: 1 });
  const runs = (...levels) => levels.flatMap((level) => Array(60).fill(level));
  const padded = bayesianAr([...runs(0), ...values, ...runs(90, 0)]);
  expect(padded.warnings.join()).toMatch('180 constant samples');
  expect(padded.psd({ points: 64 }).power.map(Math.log)).toAgreeWith(
    bayesianAr(values).psd({ points: 64 }).power.map(Math.log),
    1e-6,
  );
  expect(bayesianAr([...runs(0, 1), ...values, ...runs(1), ...values]).samples.missing).toBe(0);
});

import { arma, bayesianAr, co2, random, sunspots } from 'bochner';
import { expect, test } from 'vitest';

const resonance = arma({ ar: [1.058, -0.81] });
const x = resonance.simulate({ length: 3000, seed: 1 }).values;
const posterior = bayesianAr(x);
const noise = (length, seed = 1) => random(seed).normals(length);

function expectInside(value, { lower, upper }) {
  expect(value).toBeGreaterThan(lower);
  expect(value).toBeLessThan(upper);
}

test('a year of hourly tides has its five peaks, and the power of each group', () => {
  const tones = [
    [12, 0.4],
    [12.42, 1],
    [12.66, 0.2],
    [23.93, 0.35],
    [25.82, 0.25],
  ];
  const tide = noise(8760).map((error, t) =>
    tones.reduce(
      (total, [period, height], phase) => total + height * Math.cos((2 * Math.PI * t) / period + phase),
      0.1 * error,
    ),
  );
  const fit = bayesianAr(tide, { draws: 1000 });
  expect(
    fit
      .peaks()
      .map(({ period }) => period.median)
      .sort((a, b) => a - b),
  ).toAgreeWith(
    tones.map(([period]) => period),
    5e-4,
  );
  expect(fit.warnings.join()).toContain('500 lags');
  expect(fit.bandPower({ period: [11, 14] }).median).toAgreeWith((0.4 ** 2 + 1 + 0.2 ** 2) / 2, 0.02);
});

test('a tone far below the noise is found, alone', () => {
  const peaks = bayesianAr(
    noise(4000).map((error, t) => error + 0.3 * Math.sin(t)),
    { draws: 1000 },
  ).peaks();
  expect(peaks.length).toBe(1);
  expectInside(2 * Math.PI, peaks[0].period);
});

test('the weekly CO₂ record shows its yearly cycle through its trend and gaps', async () => {
  const fit = bayesianAr(await co2(), { draws: 1000 });
  const { period, probability, units } = fit.peak();
  expect(period.median).toBeCloseTo(1, 2);
  expect({ probability, unit: units.time }).toEqual({ probability: 1, unit: 'year' });
  expect(fit.samples).toEqual({ used: 2225, missing: 59 });
});

test.each(
  Object.entries({
    'an exact line': (_, t) => 0.1 * t + 3,
    'a noisy line': (error, t) => error + 0.05 * t,
    'a noisy parabola': (error, t) => error + 0.001 * t * t,
    'an exponential': (_, t) => Math.exp(t / 100),
  }),
)('%s has no confident peak', (_, curve) => {
  expect(bayesianAr(noise(400).map(curve), { draws: 1000 }).peaks({ minProbability: 0.75 })).toEqual([]);
});

test('the coefficients, the poles, the order and the total power are those of the process', () => {
  const { ar } = posterior.coefficients({ level: 0.99 });
  [1.058, -0.81].forEach((value, lag) => expectInside(value, { lower: ar.lower[lag], upper: ar.upper[lag] }));
  const { real, imaginary, stationaryProbability } = bayesianAr(x, { order: 2 }).poles();
  expect(real.map((value, pole) => Math.hypot(value, imaginary[pole]))).toAgreeWith(
    real.map(() => 0.9),
    0.04,
  );
  expect(stationaryProbability).toBe(1);
  const { probability } = posterior.orders();
  expect(probability.indexOf(Math.max(...probability))).toBe(2);
  expectInside(resonance.autocovariance({ lags: 0 })[0], posterior.bandPower({ level: 0.99 }));
});

test('the power of a peak narrower than the grid is integrated exactly', () => {
  const sharp = arma({ ar: [2 * 0.999 * Math.cos(1), -(0.999 ** 2)] });
  const prior = { lambda: 1e20, alpha: 1e12, beta: 1e12, mean: [...sharp.coefficients] };
  const pinned = bayesianAr(noise(100_000), { order: 2, prior, standardize: false, draws: 100 });
  expect(pinned.bandPower().median).toAgreeWith(sharp.autocovariance({ lags: 0 }), 0.005);
});

test('a simultaneous band holds that share of the draws whole', () => {
  const fit = bayesianAr(x, { order: 2, draws: 1000 });
  const { lower, upper } = fit.psd({ band: 'simultaneous', level: 0.9, points: 64 });
  const held = fit.draws.ar.toArray().filter((ar, draw) =>
    arma({ ar, variance: fit.draws.variance[draw] })
      .psd({ points: 64 })
      .power.every((value, at) => value >= lower[at] && value <= upper[at]),
  );
  expect(held.length / 1000).toBeCloseTo(0.9, 2);
});

test('an AR(1) forecast decays and widens as theory says, and carries the trend on', () => {
  const values = arma({ ar: [0.8] })
    .simulate({ length: 20_000 })
    .values.map((value, t) => value + 0.01 * t);
  const fit = bayesianAr(values, { order: 1 });
  const [a] = fit.coefficients().ar.median;
  const { level, slope } = fit.sources[0].trend;
  expect([a, 100 * slope]).toAgreeWith([0.8, 1], 0.02);
  const { values: middle, upper } = fit.forecast({ steps: 3, draws: 20_000 });
  [1, 2, 3].forEach((step, index) => {
    expect(middle[index]).toBeCloseTo(
      level + slope * (19_999 + step) + a ** step * (values.at(-1) - level - slope * 19_999),
      1,
    );
    expect(upper[index] - middle[index]).toAgreeWith(1.96 * Math.sqrt((1 - 0.64 ** step) / 0.36), 0.04);
  });
});

test('the residual check passes a right model and warns of too low an order', () => {
  expect(posterior.checkResiduals().pValue).toBeGreaterThan(0.05);
  expect(bayesianAr(x, { order: 1 }).checkResiduals().warnings.join()).toContain('not white');
});

test('several series add their rows, and none is joined to the next', () => {
  const parts = [x.subarray(0, 50), x.subarray(100, 180)];
  const options = { order: 1, prior: { lambda: 2, alpha: 3, beta: 1 }, standardize: false };
  const sum = (lag, other) =>
    parts.reduce(
      (total, part) => total + part.subarray(1).reduce((inner, _, t) => inner + part[t + lag] * part[t + other], 0),
      0,
    );
  const { mean, beta, map } = bayesianAr(parts, options).closedForm;
  expect(mean).toAgreeWith(sum(0, 1) / (2 + sum(0, 0)));
  expect(map.variance).toAgreeWith((2 * beta) / (2 * (3 + 1) + 130 - 1));
});

test('44% of the draws for the early sunspots are not stationary, and none with the stationary option', async () => {
  const early = (await sunspots()).slice({ to: 1750 });
  const vague = bayesianAr(early, { order: 9, prior: { lambda: 0.001, alpha: 0.001, beta: 0.001 } });
  expect(1 - vague.poles().stationaryProbability).toBeCloseTo(0.44, 1);
  expect(bayesianAr(early, { order: 9, stationary: true }).poles().stationaryProbability).toBe(1);
});

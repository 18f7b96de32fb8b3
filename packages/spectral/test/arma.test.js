import { arma, bayesianAr, bayesianArma, linspace } from 'bochner';
import { expect, test } from 'vitest';

const model = arma({ ar: [1.058, -0.81], ma: [0.494, 0.64], variance: 4 });
const x = model.simulate({ length: 500, seed: 2 });

test('the order, the coefficients and the peak of an ARMA(2, 2) are found', () => {
  const posterior = bayesianArma(x);
  const { ar, ma } = posterior.coefficients();
  expect(posterior.method).toBe('ARMA(2, 2)');
  expect(posterior.warnings).toEqual([]);
  // The maximum-likelihood fit of this series by statsmodels' ARIMA, with its 95% intervals.
  const expected = {
    median: [1.145, -0.8483, 0.4441, 0.6311],
    lower: [1.0913, -0.8995, 0.3701, 0.5569],
    upper: [1.1987, -0.7972, 0.5181, 0.7054],
  };
  for (const [edge, values] of Object.entries(expected)) expect([ar[edge], ma[edge]]).toAgreeWith(values, 0.02);
  expect(posterior.peak().frequency.median).toBeCloseTo(Math.acos(1.145 / (2 * Math.sqrt(0.8483))) / (2 * Math.PI), 2);
  expect(posterior.forecast({ steps: 2 }).values).toAgreeWith(bayesianAr(x).forecast({ steps: 2 }).values, 0.15);
});

test('the posterior of an MA(1) equals its exact likelihood integrated on a grid', () => {
  const { values } = arma({ ma: [0.7] }).simulate({ length: 30 });
  const thetas = linspace(-0.995, 0.995, 200);
  const weights = thetas.map((theta) =>
    linspace(-2, 2, 60).reduce(
      (total, log) => total + Math.exp(arma({ ma: [theta], variance: Math.exp(log) }).logLikelihood(values)),
      0,
    ),
  );
  const expected =
    thetas.reduce((total, theta, at) => total + theta * weights[at], 0) / weights.reduce((a, b) => a + b);
  const { draws, diagnostics } = bayesianArma(values, { order: [0, 1], detrend: 'none', draws: 20_000 });
  expect(Math.abs(draws.ma.data.reduce((a, b) => a + b) / 20_000 - expected)).toBeLessThan(
    5 * diagnostics.parameters[0].mcseMean,
  );
  expect(Math.max(...draws.ma.data.map(Math.abs))).toBeLessThan(1);
});

test('the default autoregression follows a spectrum with zeros to within 1 dB', () => {
  const { power } = bayesianAr(model.simulate({ length: 1000 })).psd();
  const errors = model.psd().power.map((value, at) => (10 * Math.log10(power[at] / value)) ** 2);
  expect(Math.sqrt(errors.reduce((a, b) => a + b) / errors.length)).toBeLessThan(1);
});

test('options that contradict each other are refused', () => {
  expect(() => bayesianArma(x, { order: [0, 0] })).toThrow('not both 0');
  expect(() => bayesianAr(x, { stationary: true, method: 'closedForm' })).toThrow('no closed form');
  expect(() => bayesianAr(x, { chains: 2 })).toThrow("need method: 'nuts'");
  expect(() => bayesianAr(x, { method: 'nuts', prior: { lambda: 1 } })).toThrow(
    'The options are coefficientStd, varianceScale',
  );
});

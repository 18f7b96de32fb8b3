import { bayesianAr } from 'bochner';
import { expect } from 'vitest';
import { load, testCases } from './cases.js';

const { signals, cases } = load('base-posterior');

const DRAWS = 100_000;
const REFERENCE_DRAWS = 1e6;

function expectQuantiles(posterior, { frequencies, probabilities }, { psdQuantiles, psdQuantilesMcse }) {
  const range = [frequencies[0], frequencies.at(-1)];
  const { frequency, lower, power, upper } = posterior.psd({
    frequency: range,
    points: frequencies.length,
    level: 1 - 2 * probabilities[0],
  });
  expect(frequency).toAgreeWith(frequencies);
  [lower, power, upper].forEach((curve, row) =>
    curve.forEach((oneSided, column) => {
      const standardError = psdQuantilesMcse[row][column] * Math.sqrt(1 + REFERENCE_DRAWS / DRAWS);
      expect(Math.abs(oneSided / 2 - psdQuantiles[row][column])).toBeLessThan(5 * standardError);
    }),
  );
}

testCases(cases, {
  nig({ id, signal, params, expected }) {
    const { order, mu0, alpha, beta, lambda } = params;
    const posterior = bayesianAr(signals[signal], {
      order,
      prior: { lambda, alpha, beta, mean: mu0 },
      standardize: false,
      draws: DRAWS,
    });
    const { mean, covariance, logEvidence, map, ...noise } = posterior.closedForm;
    const tolerance = id === 'nig-ill-conditioned' ? 1e-6 : 1e-8;
    expect(mean).toAgreeWith(expected.mu, tolerance);
    expect(covariance).toAgreeWith(expected.Sigma, tolerance);
    expect(noise.alpha).toAgreeWith(expected.alpha, tolerance);
    expect(noise.beta).toAgreeWith(expected.beta, tolerance);
    expect(logEvidence).toAgreeWith(expected.logMarginalLikelihood, tolerance);
    expect(map.variance).toAgreeWith(expected.sigma2Map, tolerance);
    if (expected.psdQuantiles) expectQuantiles(posterior, params, expected);
  },
});

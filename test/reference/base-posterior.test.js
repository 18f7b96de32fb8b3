import { blockOf, convergence } from '@bochner/numerics';
import { bayesianAr, ndarray } from 'bochner';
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
  gridSearch({ signal, params: { order }, expected }) {
    const { scores, best } = bayesianAr(signals[signal], { order, prior: 'gridSearch', standardize: false }).gridSearch;
    const { mu0, ...scales } = expected.best;
    expect(scores).toAgreeWith(expected.scores);
    expect(best).toEqual({ ...scales, mean: mu0 });
  },
  mcmc({ signal, params: { order, sA, sE }, expected }) {
    const prior = { coefficientStd: sA, varianceScale: sE };
    const { chains, diagnostics, warnings } = bayesianAr(signals[signal], {
      order,
      method: 'nuts',
      prior,
      standardize: false,
      draws: 40_000,
    });
    const draws = chains.draws.toArray().flat();
    diagnostics.parameters.forEach(({ mcseMean, mcseSd }, index) => {
      const mean = draws.reduce((total, draw) => total + draw[index], 0) / draws.length;
      const sd = Math.sqrt(draws.reduce((total, draw) => total + (draw[index] - mean) ** 2, 0) / draws.length);
      expect(Math.abs(mean - expected.mean[index])).toBeLessThan(5 * mcseMean);
      expect(Math.abs(sd - expected.sd[index])).toBeLessThan(5 * mcseSd);
    });
    expect(warnings).toEqual([]);
  },
  diagnostics({ params, expected }) {
    const found = convergence(blockOf(ndarray(params.chains)));
    for (const [key, value] of Object.entries(expected)) expect(found[key], key).toAgreeWith(value);
  },
});

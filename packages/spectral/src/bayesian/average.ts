// Averaging over priors and orders, each weighed by its evidence.
import { block, extent, type Random, rowsOf, sum, withProgress } from '@bochner/numerics';
import { type ArDraws, type ConjugateFit, drawConjugate, logEvidences } from './conjugate.js';

/** One prior in the average. Its fit is made again for drawing, since keeping all the factors would take too much memory. */
export interface Candidate {
  fit(): ConjugateFit | undefined;
  /** The log prior probability of each order under this candidate, the candidate's own included. */
  logPrior(order: number): number;
}

export interface Average {
  candidates: readonly Candidate[];
  /** The posterior probability of each candidate and order. */
  probabilities: Float64Array[];
  orderProbabilities: Float64Array;
  logEvidence: number;
}

export function weigh(candidates: readonly Candidate[], maxOrder: number): Average {
  const logWeights = withProgress('Weighing models', (report) =>
    candidates.map((candidate, index) => {
      report(index / candidates.length);
      const fit = candidate.fit();
      return fit ? logEvidences(fit).map((value, order) => value + candidate.logPrior(order)) : new Float64Array(0);
    }),
  );
  const best = extent(logWeights.map((values) => extent(values)[1]))[1];
  const weights = logWeights.map((values) => values.map((value) => Math.exp(value - best)));
  const total = sum(Float64Array.from(weights, sum));
  const probabilities = weights.map((values) => values.map((value) => value / total));
  const orderProbabilities = new Float64Array(maxOrder + 1);
  for (const values of probabilities) values.forEach((value, order) => (orderProbabilities[order] += value));
  return { candidates, probabilities, orderProbabilities, logEvidence: best + Math.log(total) };
}

/** Posterior draws, shared among the models in proportion to their probabilities by systematic sampling. */
export function drawAverage(
  { candidates, probabilities, orderProbabilities }: Average,
  count: number,
  source: Random,
): ArDraws {
  const draws = { coefficients: block(count, orderProbabilities.length - 1), variance: new Float64Array(count) };
  // The start keeps clear of 0 and 1, so that rounding in the running total cannot change the number of draws.
  let due = 0.001 + 0.998 * source.uniform();
  let made = 0;
  candidates.forEach((candidate, index) => {
    const orders: number[] = [];
    probabilities[index].forEach((probability, order) => {
      for (due += count * probability; due >= 1; due--) orders.push(order);
    });
    if (orders.length === 0) return;
    const into = {
      coefficients: rowsOf(draws.coefficients, made, orders.length),
      variance: draws.variance.subarray(made),
    };
    drawConjugate(candidate.fit()!, orders, source, into);
    made += orders.length;
  });
  return draws;
}

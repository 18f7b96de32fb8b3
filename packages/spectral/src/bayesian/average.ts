// Averaging over priors and orders, each weighed by its evidence.
import { argsort, type Random, rowOf, rowsOf, sum, withProgress } from '@bochner/numerics';
import { type ArDraws, type ConjugateFit, drawConjugate, logEvidences } from './conjugate.js';
import type { LagRegression } from './lags.js';

/** One prior in the average. It is fitted again for drawing, since keeping all the factors would take too much memory. */
export interface Candidate {
  /** Valid until another candidate is fitted. */
  fit(regression: LagRegression): ConjugateFit | undefined;
  /** The log prior probability of this candidate together with one of its orders. */
  logPrior: number;
  /** Set if it has one order alone. */
  order?: number;
  /** Set unless it is a plain autoregression. `expand` then turns one draw of its weights into coefficients, in place. */
  structure?: 'zeros' | 'tones';
  expand?(weights: Float64Array): void;
}

export interface Average {
  regression: LagRegression;
  candidates: readonly Candidate[];
  /** The posterior probability of each candidate and order. */
  probabilities: Float64Array[];
}

/** The log of the prior times the evidence, at each order. */
function logWeights(candidate: Candidate, regression: LagRegression): Float64Array {
  const fit = candidate.fit(regression);
  if (!fit) return new Float64Array(0);
  const logs = logEvidences(fit);
  for (let order = 0; order < logs.length; order++)
    logs[order] = order === (candidate.order ?? order) ? logs[order] + candidate.logPrior : -Infinity;
  return logs;
}

/** Turns lists of logarithms into shares of their grand total, in place, and gives that total's logarithm. */
export function toShares(lists: Float64Array[]): number {
  let best = -Infinity;
  for (const logs of lists) for (let i = 0; i < logs.length; i++) if (logs[i] > best) best = logs[i];
  if (best === -Infinity) return best;
  let total = 0;
  for (const logs of lists) for (let i = 0; i < logs.length; i++) total += logs[i] = Math.exp(logs[i] - best);
  for (const shares of lists) for (let i = 0; i < shares.length; i++) shares[i] /= total;
  return best + Math.log(total);
}

/** The log of a candidate's prior times its evidence, over all orders. */
export function logWeight(candidate: Candidate, regression: LagRegression): number {
  return toShares([logWeights(candidate, regression)]);
}

export function weigh(candidates: readonly Candidate[], regression: LagRegression): Average {
  const probabilities = withProgress('Weighing models', (report) =>
    candidates.map((candidate, index) => {
      if (index % 16 === 0 || !candidate.structure) report(index / candidates.length);
      return logWeights(candidate, regression);
    }),
  );
  toShares(probabilities);
  return { regression, candidates, probabilities };
}

const NEGLIGIBLE = 1e-9;

export function withoutNegligible({ regression, candidates, probabilities }: Average): Average {
  const matters = (_: unknown, index: number): boolean => sum(probabilities[index]) > NEGLIGIBLE;
  return { regression, candidates: candidates.filter(matters), probabilities: probabilities.filter(matters) };
}

/** The `count` likeliest candidates. */
export function likeliest({ regression, candidates, probabilities }: Average, count: number): Average {
  const ranks = Array.from(argsort(Float64Array.from(probabilities, sum)).subarray(-count));
  return {
    regression,
    candidates: ranks.map((index) => candidates[index]),
    probabilities: ranks.map((index) => probabilities[index]),
  };
}

/** The posterior over the order, among the plain autoregressions. */
export function orderPosterior({ regression, candidates, probabilities }: Average): Float64Array {
  const orders = new Float64Array(regression.order + 1);
  probabilities.forEach(
    (values, index) => candidates[index].structure || values.forEach((value, order) => (orders[order] += value)),
  );
  const total = sum(orders);
  return total > 1e-200
    ? orders.map((value) => value / total)
    : orderPosterior(
        weigh(
          candidates.filter(({ structure }) => !structure),
          regression,
        ),
      );
}

/** Fills `into` with posterior draws, shared among the models in proportion to their probabilities by systematic sampling. */
export function drawAverage({ regression, candidates, probabilities }: Average, source: Random, into: ArDraws): void {
  // The start keeps clear of 0 and 1, so that rounding in the running total cannot change the number of draws.
  let due = 0.001 + 0.998 * source.uniform();
  let made = 0;
  const total = probabilities.reduce((all, own) => all + sum(own), 0);
  candidates.forEach((candidate, index) => {
    const orders: number[] = [];
    const own = probabilities[index];
    for (let order = 0; order < own.length; order++)
      for (due += (into.coefficients.rows * own[order]) / total; due >= 1; due--) orders.push(order);
    if (orders.length === 0) return;
    const coefficients = rowsOf(into.coefficients, made, orders.length);
    drawConjugate(candidate.fit(regression)!, orders, source, { coefficients, variance: into.variance.subarray(made) });
    if (candidate.expand) orders.forEach((_, row) => candidate.expand!(rowOf(coefficients, row)));
    made += orders.length;
  });
}

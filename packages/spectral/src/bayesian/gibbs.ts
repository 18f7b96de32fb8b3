// Draws from an average of conjugate models. With gaps, it alternates between the models and the missing samples.
import { block, type Random, requireMemory, rowsOf, sum, withProgress } from '@bochner/numerics';
import { Completion } from '../gaps/completion.js';
import { type Average, drawAverage, likeliest, orderPosterior, weigh, withoutNegligible } from './average.js';
import type { ArDraws } from './conjugate.js';
import type { LagRegression } from './lags.js';

/** The models to average over. */
export interface Family {
  /** The largest orders to try in turn, for as long as the posterior piles up near them. */
  caps: readonly number[];
  average(regression: LagRegression, source: Random): Average;
  /** The family with candidates for tones added, if these data seem to hold any. */
  withTones?(regression: LagRegression): Family | undefined;
  /** The frequencies of two of its tones that may be too close for its order. */
  unresolved?: number[];
}

export interface FamilyDraws extends ArDraws {
  orderProbabilities: Float64Array;
  /** Whether the posterior piles up even at the last cap. */
  piledUp: boolean;
  unresolved?: number[];
}

const SWEEPS_PER_ROUND = 5;
const MAX_ROUNDS = 20;
// No draw is kept while the gaps settle, and each round weighs the whole family anew.
const SETTLING_CANDIDATES = 30;

function emptyDraws(count: number, order: number): ArDraws {
  return { coefficients: block(count, order), variance: new Float64Array(count) };
}

/** Redraws the gaps from one draw of the model, and weighs the models again. Also gives that draw's noise variance. */
function sweep(average: Average, completion: Completion, source: Random): [Average, number] {
  const { order } = average.regression;
  const draw = emptyDraws(1, order);
  drawAverage(average, source, draw);
  completion.redraw(draw.coefficients.data, draw.variance[0], source);
  return [weigh(average.candidates, completion.regression(order)), draw.variance[0]];
}

/** Sweeps until the noise, which the first filling of the gaps inflates, has stopped falling. */
function settle(family: Family, cap: number, completion: Completion, source: Random): Average {
  for (let round = 0, previous = Infinity, noise = 1e300; ; round++) {
    let average = family.average(completion.regression(cap), source);
    if (completion.missingShare === 0 || noise > 0.95 * previous || round === MAX_ROUNDS) return average;
    average = likeliest(average, SETTLING_CANDIDATES);
    previous = noise;
    for (let step = 0; step < SWEEPS_PER_ROUND; step++) [average, noise] = sweep(average, completion, source);
  }
}

function pilesUp(orders: Float64Array): boolean {
  return sum(orders.subarray(Math.ceil(0.75 * (orders.length - 1)))) > 0.6;
}

function favoursTones({ candidates, probabilities }: Average): boolean {
  return (
    sum(
      Float64Array.from(probabilities, (values, index) => (candidates[index].structure === 'tones' ? sum(values) : 0)),
    ) > 0.5
  );
}

function chooseAverage(family: Family, completion: Completion, source: Random): [Average, Family] {
  let average = settle(family, family.caps[0], completion, source);
  for (const cap of family.caps.slice(1))
    if (pilesUp(orderPosterior(average))) average = settle(family, cap, completion, source);
  // The longest cap costs rows, so it is kept only if the tones earn it.
  const wider = family.withTones?.(average.regression);
  const rival = wider && settle(wider, wider.caps[0], completion, source);
  return rival && favoursTones(rival) ? [rival, wider] : [average, family];
}

export function drawFamily(
  stretches: readonly Float64Array[],
  family: Family,
  count: number,
  source: Random,
): FamilyDraws {
  return withProgress('Weighing models', (report) => {
    const completion = new Completion(stretches, source);
    const [chosen, { unresolved }] = chooseAverage(family, completion, source);
    let average = chosen;
    const orders = orderPosterior(average);
    const { order } = average.regression;
    // A summary makes two copies of the draws.
    requireMemory(`bayesianAr: ${count} draws of ${order} lags`, 3 * count * order, 'Take fewer draws.');
    const draws = emptyDraws(count, order);
    const fillings = completion.missingShare === 0 ? 1 : Math.min(count, Math.ceil(30 + 300 * completion.missingShare));
    if (fillings > 1) average = withoutNegligible(average);
    for (let filling = 0; filling < fillings; filling++) {
      report(filling / fillings);
      if (filling > 0) [average] = sweep(average, completion, source);
      const [first, end] = [filling, filling + 1].map((index) => Math.floor((index * count) / fillings));
      drawAverage(average, source, {
        coefficients: rowsOf(draws.coefficients, first, end - first),
        variance: draws.variance.subarray(first),
      });
    }
    return { ...draws, orderProbabilities: orders, piledUp: pilesUp(orders), unresolved };
  });
}

// The posteriors of the model's own parameters.
import {
  blockOf,
  checkpoint,
  companionRoots,
  interval,
  type Interval,
  is,
  type NDArray,
  readOptions,
  spreadOver,
  type Result,
  resultOf,
  rowQuantiles,
  transpose,
} from '@bochner/numerics';
import { toPartials } from '../arma/levinson.js';
import type { ArmaDraws } from './filters.js';
import { coefficientsOf, type Fitted } from './fitted.js';

/** The medians and the ends of the intervals, from lag 1. */
export type LagIntervals = Record<keyof Interval, Float64Array>;

/** The median and the interval of probability `level` of each parameter. */
export interface Coefficients extends Result<'coefficients'> {
  method: string;
  ar: LagIntervals;
  ma?: LagIntervals;
  /** Of the noise. */
  variance: Interval;
  level: number;
}

export function coefficientIntervals(
  { draws, warnings }: Fitted,
  method: string,
  options: { level?: number },
): Coefficients {
  const { level } = readOptions('coefficients', options, { level: is.probability.or(0.95) });
  function byLag(values: NDArray): LagIntervals {
    const [lower, median, upper] = rowQuantiles(transpose(blockOf(values)), [(1 - level) / 2, 0.5, (1 + level) / 2]);
    return { median, lower, upper };
  }
  return {
    ...resultOf('coefficients', warnings),
    method,
    ar: byLag(draws.ar),
    ma: draws.ma && byLag(draws.ma),
    variance: interval(draws.variance, level),
    level,
  };
}

/** The poles of some of the draws, all together. One near the unit circle at the angle 2πf/fs makes a peak at f. */
export interface Poles extends Result<'poles'> {
  real: Float64Array;
  imaginary: Float64Array;
  /** The index of the draw that each pole belongs to. */
  draw: Float64Array;
  /** The posterior probability that all poles are inside the unit circle. */
  stationaryProbability: number;
}

export function stationaryDraws(draws: ArmaDraws, most: number): { indices: Float64Array; share: number } {
  const tried = spreadOver(draws.variance.length, most);
  const indices = tried.filter((draw) => (checkpoint(), toPartials(coefficientsOf(draws, 'ar', draw))));
  return { indices, share: indices.length / tried.length };
}

export function polesOf({ draws, warnings }: Fitted, options: { draws?: number }): Poles {
  // Finding the poles of one draw takes O(order³).
  const affordable = Math.round(Math.min(500, Math.max(2, 3e7 / draws.ar.shape[1] ** 3)));
  const { draws: count } = readOptions('poles', options, { draws: is.integer(1).or(affordable) });
  const found = Array.from(spreadOver(draws.variance.length, count), (draw) => {
    checkpoint();
    const { real, imaginary } = companionRoots(coefficientsOf(draws, 'ar', draw));
    return { real, imaginary, draw: real.map(() => draw) };
  });
  const gathered = (field: 'real' | 'imaginary' | 'draw'): Float64Array =>
    Float64Array.from(found.flatMap((poles) => poles[field]));
  return {
    ...resultOf('poles', warnings),
    real: gathered('real'),
    imaginary: gathered('imaginary'),
    draw: gathered('draw'),
    stationaryProbability: stationaryDraws(draws, 4000).share,
  };
}

/** The posterior probability of each order, from 0. */
export interface Orders extends Result<'orders'> {
  probability: Float64Array;
}

import { checkpoint, dot, laggedProducts, mean, readOptions } from '@bochner/numerics';
import { extend, fromPartials, predictAt } from '../arma/levinson.js';
import { type ArmaModel, fittedAr } from '../arma/model.js';
import { removeTrend } from '../detrend.js';
import type { SeriesInput } from '../series.js';
import { AR_RULES, type ArOptions, toArSeries } from './autoregression.js';

const MAX_CANCELLATION = 1e6;

/** The forward and backward prediction errors of a stretch. */
class Lattice {
  readonly #forward: Float64Array;
  readonly #backward: Float64Array;

  constructor(x: Float64Array) {
    this.#forward = x.slice();
    this.#backward = x.slice();
  }

  /** Σ fₜ bₜ₋₁ and Σ (fₜ² + bₜ₋₁²) over t from `from` to `to` − 1. */
  sums(from: number, to: number): [number, number] {
    const [f, b] = [this.#forward, this.#backward];
    let cross = 0;
    let energy = 0;
    for (let t = from; t < to; t++) {
      cross += f[t] * b[t - 1];
      energy += f[t] * f[t] + b[t - 1] * b[t - 1];
    }
    return [cross, energy];
  }

  advance(partial: number): void {
    const [f, b] = [this.#forward, this.#backward];
    for (let t = f.length - 1; t > 0; t--) {
      b[t] = b[t - 1] - partial * f[t];
      f[t] -= partial * b[t - 1];
    }
    b[0] = -partial * f[0];
  }
}

/** The sums of each stage in turn, and the way to the next. */
interface Stages {
  sums(order: number): [number, number];
  advance(order: number, partial: number): void;
}

function bySamples(x: Float64Array): Stages {
  const lattice = new Lattice(x);
  return { sums: (order) => lattice.sums(order + 1, x.length), advance: (_, partial) => lattice.advance(partial) };
}

/** One pass over the data: the sums over the zero-padded series follow from its lagged products, less those at its ends. */
function byProducts(x: Float64Array, level: number, products: Float64Array): Stages {
  const maxOrder = products.length - 1;
  const [start, end] = [new Float64Array(maxOrder + 1), new Float64Array(2 * maxOrder)];
  for (let t = 0; t < maxOrder; t++) [start[t + 1], end[t]] = [x[t] - level, x[x.length - maxOrder + t] - level];
  const [head, tail] = [new Lattice(start), new Lattice(end)];
  const [coefficients, filter, filtered] = [0, 1, 1].map((more) => new Float64Array(maxOrder + more));
  const around = new Float64Array(2 * maxOrder + 1);
  for (let lag = 0; lag <= maxOrder; lag++) around[maxOrder - lag] = around[maxOrder + lag] = products[lag];
  filter[0] = 1;
  return {
    sums(order) {
      for (let k = 0; k < order; k++) filter[k + 1] = -coefficients[k];
      for (let lag = 0; lag < order + 2; lag++)
        filtered[lag] = predictAt(filter, order + 1, around, maxOrder + lag + 1);
      const [[headCross, headEnergy], [tailCross, tailEnergy]] = [
        head.sums(1, order + 2),
        tail.sums(maxOrder, maxOrder + order + 1),
      ];
      return [
        predictAt(filter, order + 1, filtered, order + 2) - headCross - tailCross,
        2 * dot(filter, filtered) - headEnergy - tailEnergy,
      ];
    },
    advance(order, partial) {
      extend(coefficients, order, partial);
      head.advance(partial);
      tail.advance(partial);
    },
  };
}

function recurse(stages: Stages, order: number, length: number): { partials: Float64Array; variance: number } {
  let remaining = 0;
  const partials = new Float64Array(order).map((_, stage) => {
    checkpoint();
    const [cross, energy] = stages.sums(stage);
    const partial = energy > 0 ? (2 * cross) / energy : 0;
    stages.advance(stage, partial);
    remaining = energy * (1 - partial * partial);
    return partial;
  });
  return { partials, variance: Math.max(0, remaining) / (2 * (length - order)) };
}

/** Of the samples less `level`. */
export function burgPartials(x: Float64Array, level: number, order: number): ReturnType<typeof recurse> {
  if (x.length > order * order) {
    const products = laggedProducts(x, order, level);
    const quick = recurse(byProducts(x, level, products), order, x.length);
    const coefficients = fromPartials(quick.partials);
    if (MAX_CANCELLATION * quick.variance > (products[0] / x.length) * (1 + dot(coefficients, coefficients)))
      return quick;
  }
  return recurse(bySamples(removeTrend(x, { level, slope: 0 })), order, x.length);
}

/** Burg's autoregression, which is always stable. `variance` is the mean square of the forward and backward errors. */
export function burg(data: SeriesInput, options: ArOptions): ArmaModel & { reflection: Float64Array } {
  const { order, fs, demean } = readOptions('burg', options, AR_RULES);
  const source = toArSeries('burg', data, fs, order + 1);
  const level = demean ? mean(source.values) : 0;
  const { partials, variance } = burgPartials(source.values, level, order);
  if (variance === 0)
    throw new RangeError(
      `burg: order ${order} predicts the series exactly, so its spectrum has only lines. Use periodogram.`,
    );
  return Object.assign(fittedAr(source, 'Burg', { coefficients: fromPartials(partials), variance, mean: level }), {
    reflection: partials,
  });
}

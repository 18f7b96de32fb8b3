import { checkpoint, dot, laggedProducts, readOptions } from '@bochner/numerics';
import { extend, fromPartials, predictAt } from '../arma/levinson.js';
import { type ArmaModel, centred, fittedAr } from '../arma/model.js';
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
    const [f, b] = [this.#forward.subarray(from, to), this.#backward.subarray(from - 1, to - 1)];
    return [dot(f, b), dot(f, f) + dot(b, b)];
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
function byProducts(x: Float64Array, maxOrder: number): Stages {
  const products = laggedProducts(x, maxOrder);
  const head = new Lattice(Float64Array.of(0, ...x.subarray(0, maxOrder)));
  const tail = new Lattice(Float64Array.of(...x.subarray(x.length - maxOrder), ...new Float64Array(maxOrder)));
  const coefficients = new Float64Array(maxOrder);
  return {
    sums(order) {
      const filter = Float64Array.of(1, ...coefficients.subarray(0, order).map((a) => -a));
      const around = Float64Array.from({ length: 2 * order + 2 }, (_, index) => products[Math.abs(index - order)]);
      const filtered = Float64Array.from({ length: order + 2 }, (_, lag) =>
        predictAt(filter, order + 1, around, order + lag + 1),
      );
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

export function burgPartials(x: Float64Array, order: number): { partials: Float64Array; variance: number } {
  if (x.length > order * order) {
    const quick = recurse(byProducts(x, order), order, x.length);
    const coefficients = fromPartials(quick.partials);
    if (MAX_CANCELLATION * quick.variance > (dot(x, x) / x.length) * (1 + dot(coefficients, coefficients)))
      return quick;
  }
  return recurse(bySamples(x), order, x.length);
}

/** Burg's autoregression, which is always stable. `variance` is the mean square of the forward and backward errors. */
export function burg(data: SeriesInput, options: ArOptions): ArmaModel & { reflection: Float64Array } {
  const { order, fs, demean } = readOptions('burg', options, AR_RULES);
  const source = toArSeries('burg', data, fs, order + 1);
  const { x, mean } = centred(source, demean);
  const { partials, variance } = burgPartials(x, order);
  if (variance === 0)
    throw new RangeError(
      `burg: order ${order} predicts the series exactly, so its spectrum has only lines. Use periodogram.`,
    );
  return Object.assign(fittedAr(source, 'Burg', { coefficients: fromPartials(partials), variance, mean }), {
    reflection: partials,
  });
}

import { random } from '@bochner/numerics';
import { add, identity, matMul, type Matrix, range, scale, transpose, type Vector } from '../algebra.js';

/** Random inputs. They have three decimals, so that a student can retype the one that failed. */
export interface Draw {
  /** A standard normal number. */
  normal(): number;
  /** Any number between the two. */
  uniform(low: number, high: number): number;
  /** From `low` to `high`, both included. */
  integer(low: number, high: number): number;
  /** Standard normal entries. */
  vector(length: number): Vector;
  /** Standard normal entries. */
  matrix(rows: number, columns: number): Matrix;
  /** Symmetric, with no eigenvalue below about ½. */
  positiveDefinite(size: number): Matrix;
  /** Ascending numbers that keep their distance: one near the middle of each equal part of the interval. */
  spaced(count: number, low: number, high: number): Vector;
}

const round = (value: number): number => Math.round(value * 1000) / 1000 + 0;

/** The same seed and stream give the same inputs. */
export function draws(seed: number, stream = 0): Draw {
  const source = random(seed, stream);
  const draw: Draw = {
    normal: () => round(source.normal()),
    uniform: (low, high) => round(low + (high - low) * source.uniform()),
    integer: (low, high) => low + Math.floor((high - low + 1) * source.uniform()),
    vector: (length) => range(length).map(draw.normal),
    matrix: (rows, columns) => range(rows).map(() => draw.vector(columns)),
    positiveDefinite(size) {
      const root = draw.matrix(size, size);
      return add(scale(1 / size, matMul(root, transpose(root))), scale(0.5, identity(size))).map((row) =>
        row.map(round),
      );
    },
    spaced: (count, low, high) =>
      range(count).map((part) => round(low + ((high - low) * (part + 0.2 + 0.6 * source.uniform())) / count)),
  };
  return draw;
}

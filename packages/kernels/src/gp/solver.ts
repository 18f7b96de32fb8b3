// What a Gaussian process needs of A = K + (noise/amplitude) I, however that is solved.
import {
  block,
  type Block,
  blockOf,
  copyBlock,
  dot,
  type Examples,
  rowOf,
  solveTriangular,
  subBlock,
  tabulate,
  withProgress,
} from '@bochner/numerics';
import { factorWithJitter, logDeterminantOf } from './factor.js';
import type { Model } from './hyperparameters.js';

/** The inputs, and the targets less the prior mean, one example a row. */
export interface Training {
  x: Examples;
  y: Block;
}

export type Halves = [left: Block, right: Block];

export interface Solved {
  /** A⁻¹ y. */
  weights: Block;
  /** The sum of yᵀ A⁻¹ y over the outputs. */
  squares: number;
  logDeterminant: number;
  /** What had to be added to the diagonal. */
  jitter: number;
  /** Two matrices with left · rightᵀ = rows · A⁻¹ · rowsᵀ. It may overwrite `rows`. */
  halves(rows: Block): Halves;
  /** The diagonal of A⁻¹ at these ascending indices. */
  precisionsAt(indices: Float64Array): Float64Array;
  /** The Cholesky factor of A, where there is one. */
  factor?: Block;
  /** The errors of predicting these targets from all the rest, where that is cheaper than leaving out each in turn. */
  heldOutErrors?(indices: Float64Array): Block;
}

const [FEWEST_UNITS, MOST_UNITS, USUAL_PARTS] = [96, 1024, 6];

export function diagonalOfProduct([left, right]: Halves): Float64Array {
  return tabulate(left.rows, (row) => dot(rowOf(left, row), rowOf(right, row)));
}

/** `solve` gives the halves for rows of the identity, less the columns before `first`, where they are all zero. */
export function precisionsBy(
  indices: Float64Array,
  size: number,
  solve: (units: Block, first: number) => Halves,
): Float64Array {
  const precisions = new Float64Array(indices.length);
  const step = Math.min(MOST_UNITS, Math.max(FEWEST_UNITS, Math.ceil(indices.length / USUAL_PARTS)));
  withProgress('Leaving out', (report) => {
    for (let start = 0; start < indices.length; start += step) {
      report(start / indices.length);
      const part = indices.subarray(start, start + step);
      const units = block(part.length, size - part[0]);
      part.forEach((index, row) => (units.data[row * units.stride + index - part[0]] = 1));
      precisions.set(diagonalOfProduct(solve(units, part[0])), start);
    }
  });
  return precisions;
}

export function solveByCholesky({ kernel, noiseVariance, amplitude }: Model, { x, y }: Training): Solved {
  const { factor, jitter } = factorWithJitter('gpRegression', () => blockOf(kernel.gram(x)), noiseVariance / amplitude);
  const whitened = solveTriangular(factor, copyBlock(y));
  const squares = dot(whitened.data, whitened.data);
  const halves = (rows: Block, first = 0): Halves => [
    solveTriangular(subBlock(factor, first, first), rows, { side: 'right', transpose: true }),
    rows,
  ];
  return {
    weights: solveTriangular(factor, whitened, { transpose: true }),
    squares,
    logDeterminant: logDeterminantOf(factor),
    jitter,
    factor,
    halves,
    precisionsAt: (indices) => precisionsBy(indices, y.rows, halves),
  };
}

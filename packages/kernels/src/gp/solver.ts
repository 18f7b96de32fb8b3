// What a Gaussian process needs of A = K + (noise/amplitude) I, however that is solved.
import { type Block, blockOf, copyBlock, dot, type Examples, solveTriangular } from '@bochner/numerics';
import { factorWithJitter, logDeterminantOf } from './factor.js';
import type { Model } from './hyperparameters.js';

/** The inputs, and the targets less the prior mean, one example a row. */
export interface Training {
  x: Examples;
  y: Block;
}

export interface Solved {
  /** A⁻¹ y. */
  weights: Block;
  /** The sum of yᵀ A⁻¹ y over the outputs. */
  squares: number;
  logDeterminant: number;
  /** What had to be added to the diagonal. */
  jitter: number;
  /** Two matrices with left · rightᵀ = rows · A⁻¹ · rowsᵀ. It may overwrite `rows`. */
  halves(rows: Block): [left: Block, right: Block];
  /** The Cholesky factor of A, where there is one. */
  factor?: Block;
  /** The errors of predicting these targets from all the rest, where that is cheaper than leaving out each in turn. */
  heldOutErrors?(indices: Float64Array): Block;
}

export function solveByCholesky({ kernel, noiseVariance, amplitude }: Model, { x, y }: Training): Solved {
  const { factor, jitter } = factorWithJitter('gpRegression', () => blockOf(kernel.gram(x)), noiseVariance / amplitude);
  const whitened = solveTriangular(factor, copyBlock(y));
  const squares = dot(whitened.data, whitened.data);
  return {
    weights: solveTriangular(factor, whitened, { transpose: true }),
    squares,
    logDeterminant: logDeterminantOf(factor),
    jitter,
    factor,
    halves: (rows) => [solveTriangular(factor, rows, { side: 'right', transpose: true }), rows],
  };
}

// One model conditioned on the training data. With A = K + (noise/amplitude) I, the covariance of the targets is amplitude · A.
import {
  block,
  type Block,
  blockOf,
  copyBlock,
  dot,
  type Examples,
  identity,
  multiply,
  multiplyByTranspose,
  rowOf,
  solveTriangular,
  sum,
} from '@bochner/numerics';
import { diagonalOf, factorWithJitter } from './factor.js';
import { hyperparametersOf, type Model, withLogs } from './hyperparameters.js';
import { squaredNorms } from '../engine/inner-products.js';

/** The inputs, and the targets less the prior mean, one example a row. */
export interface Training {
  x: Examples;
  y: Block;
}

export interface Conditioned extends Model {
  /** Of A. */
  factor: Block;
  /** A⁻¹ y. */
  weights: Block;
  jitter: number;
  logEvidence: number;
}

/** The evidence, given the factor of A and the sum of the squares of the whitened targets. */
export function logEvidenceOf(factor: Block, squares: number, outputs: number, amplitude: number): number {
  const logDeterminant = 2 * sum(diagonalOf(factor).map(Math.log));
  return -(squares / amplitude + outputs * (logDeterminant + factor.rows * Math.log(2 * Math.PI * amplitude))) / 2;
}

export function condition(model: Model, { x, y }: Training): Conditioned {
  const { factor, jitter } = factorWithJitter(
    'gpRegression',
    () => blockOf(model.kernel.gram(x)),
    model.noiseVariance / model.amplitude,
  );
  const weights = solveTriangular(factor, copyBlock(y));
  const logEvidence = logEvidenceOf(factor, dot(weights.data, weights.data), y.columns, model.amplitude);
  return { ...model, factor, weights: solveTriangular(factor, weights, { transpose: true }), jitter, logEvidence };
}

/** The posterior mean at `z` and, if asked, the kernel between `z` and the training inputs, whitened. */
export function predictAt(
  { kernel, factor, weights }: Conditioned,
  x: Examples,
  z: Examples,
  whiten: boolean,
): { mean: Block; whitened: Block } {
  const cross = blockOf(kernel.gram(z, x));
  const mean = multiply(cross, weights);
  return { mean, whitened: whiten ? solveTriangular(factor, cross, { side: 'right', transpose: true }) : cross };
}

export function varianceAt({ kernel, amplitude }: Conditioned, z: Examples, whitened: Block): Float64Array {
  const explained = squaredNorms(whitened);
  return kernel.diagonal(z).map((prior, row) => amplitude * Math.max(0, prior - explained[row]));
}

export function covarianceAt({ kernel, amplitude }: Conditioned, z: Examples, whitened: Block): Block {
  return multiplyByTranspose(whitened, { into: blockOf(kernel.gram(z)), scale: -amplitude, keep: amplitude });
}

/** For these training examples: the target less its prediction from all the others, and that prediction's variance with noise. */
export function leftOut(
  { factor, weights, amplitude }: Conditioned,
  indices: Float64Array,
): { errors: Block; variance: Float64Array } {
  const units = block(indices.length, factor.rows);
  indices.forEach((index, row) => (units.data[row * factor.rows + index] = 1));
  const precisions = squaredNorms(solveTriangular(factor, units, { side: 'right', transpose: true }));
  const errors = block(indices.length, weights.columns);
  indices.forEach((index, row) =>
    rowOf(errors, row).set(rowOf(weights, index).map((weight) => weight / precisions[row])),
  );
  return { errors, variance: precisions.map((precision) => amplitude / precision) };
}

/** Offsets, and the weights of the changes there, in finite differences. */
export const DIFFERENCES = {
  quick: [[1e-5, 1e5]],
  precise: [4 / 5, -1 / 5, 4 / 105, -1 / 280].flatMap((weight, k) =>
    [1, -1].map((side) => [side * (k + 1) * 0.025, (side * weight) / 0.025]),
  ),
};

/** The evidence's gradient in the logs of the hyperparameters at `places`. A kernel's own derivatives are finite differences. */
export function evidenceGradient(
  fit: Conditioned,
  x: Examples,
  places: readonly number[],
  differences: number[][],
): Float64Array {
  const { factor, weights, amplitude, noiseVariance } = fit;
  // Twice the derivative of the evidence in each entry of A.
  const pull = multiplyByTranspose(solveTriangular(factor, identity(factor.rows)), {
    transposeA: true,
    scale: -weights.columns,
  });
  multiplyByTranspose(weights, { into: pull, scale: 1 / amplitude, keep: 1 });
  const own = fit.kernel.gram(x).data;
  const all = hyperparametersOf(fit);
  return Float64Array.from(places, (place) => {
    const { name, value } = all[place];
    if (name === 'noiseVariance') return (sum(diagonalOf(pull)) * noiseVariance) / amplitude / 2;
    if (name === 'amplitude') return dot(pull.data, own) / 2;
    const slope = new Float64Array(own.length);
    for (const [offset, weight] of differences) {
      const moved = withLogs(fit, [place], Float64Array.of(Math.log(value) + offset)).kernel.gram(x).data;
      for (let i = 0; i < slope.length; i++) slope[i] += weight * (moved[i] - own[i]);
    }
    return dot(pull.data, slope) / 2;
  });
}

// One model conditioned on the training data. With A = K + (noise/amplitude) I, the covariance of the targets is amplitude · A.
import {
  block,
  type Block,
  blockOf,
  dot,
  type Examples,
  inverseFromFactor,
  mirrorLower,
  multiply,
  multiplyByTranspose,
  sum,
} from '@bochner/numerics';
import { diagonalOf } from './factor.js';
import { hyperparametersOf, type Model, withLogs } from './hyperparameters.js';
import { diagonalOfProduct, type Halves, solveByCholesky, type Solved, type Training } from './solver.js';

export interface Conditioned extends Model, Solved {
  logEvidence: number;
}

export function logEvidenceOf(
  { logDeterminant, squares }: Pick<Solved, 'logDeterminant' | 'squares'>,
  y: Block,
  amplitude: number,
): number {
  return -(squares / amplitude + y.columns * (logDeterminant + y.rows * Math.log(2 * Math.PI * amplitude))) / 2;
}

export function condition(model: Model, training: Training, solve = solveByCholesky): Conditioned {
  const solved = solve(model, training);
  return { ...model, ...solved, logEvidence: logEvidenceOf(solved, training.y, model.amplitude) };
}

/** The posterior mean at `z`, and a function that gives the halves of the covariance that the data explain there. */
export function predictAt(
  { kernel, weights, halves }: Conditioned,
  x: Examples,
  z: Examples,
): { mean: Block; explained(): Halves } {
  const cross = blockOf(kernel.gram(z, x));
  return { mean: multiply(cross, weights), explained: () => halves(cross) };
}

export function varianceAt({ kernel, amplitude }: Conditioned, z: Examples, explained: Halves): Float64Array {
  const known = diagonalOfProduct(explained);
  return kernel.diagonal(z).map((prior, row) => amplitude * Math.max(0, prior - known[row]));
}

export function covarianceAt({ kernel, amplitude }: Conditioned, z: Examples, [left, right]: Halves): Block {
  const update = { into: blockOf(kernel.gram(z)), scale: -amplitude, keep: amplitude };
  if (left === right) return multiplyByTranspose(left, update);
  mirrorLower(multiply(left, right, { ...update, transposeB: true }));
  return update.into;
}

/** For these training examples: the target less its prediction from all the others, and that prediction's variance with noise. */
export function leftOut(
  { precisionsAt, weights, amplitude }: Conditioned,
  indices: Float64Array,
): { errors: Block; variance: Float64Array } {
  const precisions = precisionsAt(indices);
  const { data, columns } = weights;
  const errors = block(indices.length, columns);
  for (let row = 0, at = 0; row < indices.length; row++)
    for (let column = 0; column < columns; column++)
      errors.data[at++] = data[indices[row] * columns + column] / precisions[row];
  return { errors, variance: precisions.map((precision) => amplitude / precision) };
}

/** Offsets, and the weights of the changes there, in finite differences. */
export const DIFFERENCES = {
  quick: [[1e-5, 1e5]],
  precise: [4 / 5, -1 / 5, 4 / 105, -1 / 280].flatMap((weight, k) =>
    [1, -1].map((side) => [side * (k + 1) * 0.025, (side * weight) / 0.025]),
  ),
};

/** Σ weights · (moved − own). The differences come first, since the two sums would cancel. */
function weighedChange(weights: Float64Array, moved: Float64Array, own: Float64Array): number {
  let total = 0;
  for (let i = 0; i < own.length; i++) total += weights[i] * (moved[i] - own[i]);
  return total;
}

/** The evidence's gradient in the logs of the hyperparameters at `places`. A kernel's own derivatives are finite differences. */
export function evidenceGradient(
  fit: Conditioned,
  x: Examples,
  places: readonly number[],
  differences: number[][],
): Float64Array {
  const { factor, weights, amplitude, noiseVariance } = fit;
  if (!factor)
    throw new RangeError("hyperparameters: the gradient of the evidence needs solver: 'cholesky'. Fit fewer examples.");
  // Twice the derivative of the evidence in each entry of A.
  const pull = inverseFromFactor(factor, -weights.columns);
  multiply(weights, weights, { into: pull, scale: 1 / amplitude, keep: 1, transposeB: true });
  const own = fit.kernel.gram(x).data;
  const all = hyperparametersOf(fit);
  return Float64Array.from(places, (place) => {
    const { name, value } = all[place];
    if (name === 'noiseVariance') return (sum(diagonalOf(pull)) * noiseVariance) / amplitude / 2;
    const scalesAll = name === 'amplitude' || (name === 'variance' && fit.kernel.description.type === 'stationary');
    if (scalesAll) return dot(pull.data, own) / 2;
    return differences.reduce((total, [offset, weight]) => {
      const moved = withLogs(fit, [place], Float64Array.of(Math.log(value) + offset)).kernel.gram(x).data;
      return total + (weight * weighedChange(pull.data, moved, own)) / 2;
    }, 0);
  });
}

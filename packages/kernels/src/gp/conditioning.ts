// One model conditioned on the training data. With A = K + (noise/amplitude) I, the covariance of the targets is amplitude · A.
import {
  block,
  type Block,
  blockOf,
  type Examples,
  inverseFromFactor,
  mirrorLower,
  multiply,
  multiplyByTranspose,
  sum,
} from '@bochner/numerics';
import { weighKernels } from '../engine/weighing.js';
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

export function requireEvidence<Fit extends { logEvidence: number }>(fit: Fit): Fit {
  if (Number.isFinite(fit.logEvidence)) return fit;
  throw new RangeError(
    'gpRegression: the targets and the kernel differ in size by more than numbers can hold. Rescale them.',
  );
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
  const all = hyperparametersOf(fit);
  const { description } = fit.kernel;
  const scalesAll = (name: string): boolean =>
    name === 'amplitude' || (name === 'variance' && description.type === 'stationary');
  const varied = places.filter((place) => all[place].name !== 'noiseVariance' && !scalesAll(all[place].name));
  const moved = varied.flatMap((place) =>
    differences.map(
      ([offset]) => withLogs(fit, [place], Float64Array.of(Math.log(all[place].value) + offset)).kernel.description,
    ),
  );
  const { ofBase, changes } = weighKernels(description, moved, x, pull);
  return Float64Array.from(places, (place) => {
    const { name } = all[place];
    if (name === 'noiseVariance') return (sum(diagonalOf(pull)) * noiseVariance) / amplitude / 2;
    if (scalesAll(name)) return ofBase / 2;
    const first = varied.indexOf(place) * differences.length;
    return differences.reduce((total, [, weight], index) => total + weight * changes[first + index], 0) / 2;
  });
}

import {
  type ArrayInput,
  type Block,
  block,
  blockOf,
  cholesky,
  copyBlock,
  is,
  linspace,
  longAddScaled,
  multiply,
  readOptions,
  solveOde,
  toExamples,
  transpose,
} from '@bochner/numerics';
import { isTimes, readTimes } from '../times.js';
import { distanceBetween, lengthOf } from './magnitudes.js';
import { type Descent, type Objective, readDescent, type Trajectory } from './objective.js';

/** The options of `gradientFlow`. */
export interface GradientFlowOptions {
  /** Default: 101 times from 0 to 10. */
  times?: ArrayInput;
  /** A symmetric positive definite M, or a function that gives it at each position. Default: the identity. */
  preconditioner?: ArrayInput | ((parameters: Float64Array) => ArrayInput);
}

function readPreconditioner(given: ArrayInput, size: number): Block {
  const matrix = blockOf(toExamples('gradientFlow: preconditioner', given));
  const isSymmetric = (): boolean =>
    distanceBetween(matrix.data, transpose(matrix).data) <= 1e-10 * lengthOf(matrix.data);
  if (matrix.rows === size && matrix.columns === size && isSymmetric() && cholesky(copyBlock(matrix))) return matrix;
  throw new RangeError(
    `gradientFlow: the preconditioner must be a symmetric positive definite ${size} × ${size} matrix.`,
  );
}

/** The positions at `times`, one a row. */
export function followFlow(
  { start, gradient }: Descent,
  times: Float64Array,
  preconditioner?: GradientFlowOptions['preconditioner'],
): Block {
  const { length } = start;
  const isFixed = preconditioner !== undefined && typeof preconditioner !== 'function';
  const fixed = isFixed ? readPreconditioner(preconditioner, length) : undefined;
  return solveOde(
    (_, state, slope) => {
      const matrix =
        typeof preconditioner === 'function' ? readPreconditioner(preconditioner(state.slice()), length) : fixed;
      const plain = gradient(state);
      longAddScaled(slope.fill(0), -1, matrix ? multiply(matrix, block(length, 1, plain)).data : plain);
    },
    start,
    { times, label: 'Gradient flow' },
  );
}

/** The solution of θ′ = −M ∇L(θ) from `start`. The steps are explicit, so a stiff flow over a long time is refused. */
export function gradientFlow(
  objective: Objective,
  start: number | ArrayInput,
  options: GradientFlowOptions = {},
): Trajectory {
  const { preconditioner, ...settings } = readOptions('gradientFlow', options, {
    times: isTimes.or(linspace(0, 10, 101)),
    preconditioner: is.any<GradientFlowOptions['preconditioner']>('a matrix, or a function that gives one'),
  });
  const times = readTimes('gradientFlow', settings.times, 'the flow is integrated step by step');
  const descent = readDescent('gradientFlow', objective, start);
  const name = preconditioner ? 'Preconditioned flow' : 'Gradient flow';
  return descent.trajectory(name, times, followFlow(descent, times, preconditioner));
}

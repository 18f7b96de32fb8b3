import { type Kernel, requireKernel } from '@bochner/kernels';
import {
  allocate,
  block,
  type Block,
  blockOf,
  type Examples,
  largestEigenvalue,
  multiply,
  readOptions,
} from '@bochner/numerics';
import { FiniteNetwork, inputsFor, vectorsOf } from './finite/finite-network.js';
import { Tangent } from './finite/tangent.js';
import {
  isMomentum,
  LOSS_RULES,
  type LossOptions,
  type Problem,
  readProblem,
  requireOutputs,
  type Supervised,
} from './problem.js';

export function gramEigenvalue(gram: Block): number {
  return largestEigenvalue((vector) => multiply(gram, block(vector.length, 1, vector)).data, gram.rows);
}

/** That of the full empirical NTK, which is never formed. */
export function networkEigenvalue(network: FiniteNetwork, x: Examples): number {
  const tangent = new Tangent(network, x);
  const move = vectorsOf(network).map(({ length }) => allocate(length));
  return largestEigenvalue((vector) => {
    tangent.pull(vector, move, 1, 0);
    return tangent.push(move);
  }, x.shape[0] * network.outputs);
}

function stableLimit({ loss, train }: Problem, momentum: number, eigenvalue: number): number {
  return (2 * (1 + momentum)) / (train.weight * loss.curvature!(train.y) * eigenvalue);
}

/** Whether a loss is NaN, or so far above where it began that it will not come back. */
export function hasBlownUp(loss: number, first: number): boolean {
  return !(loss - first <= 1e6 * (1 + Math.abs(first)));
}

export function blowUpError(
  caller: string,
  step: number,
  problem: Problem,
  { learningRate, momentum = 0 }: { learningRate: number; momentum?: number },
  eigenvalue: () => number,
): RangeError {
  if (step === 0)
    return new RangeError(`${caller}: the loss overflows before the first step. Scale the inputs and targets down.`);
  const limit = problem.loss.curvature ? stableLimit(problem, momentum, eigenvalue()) : NaN;
  const sentences = [
    `${caller}: the loss blew up at step ${step}. Lower learningRate from ${learningRate}.`,
    limit > 0 && `The stable limit of full-batch descent at the start is ${limit.toPrecision(3)}.`,
    limit > learningRate && 'Training has lowered it, as targets far from size 1 do: scale them.',
  ];
  return new RangeError(sentences.filter(Boolean).join(' '));
}

/**
 * 2 (1 + momentum) over the largest curvature of the loss in the parameters. Above it, gradient descent on the squared
 * error diverges. For the other losses it is a safe bound.
 */
export function maxLearningRate(
  model: Kernel | FiniteNetwork,
  data: Supervised,
  options: LossOptions & { momentum?: number } = {},
): number {
  const { momentum, ...settings } = readOptions('maxLearningRate', options, {
    ...LOSS_RULES,
    momentum: isMomentum.or(0),
  });
  const problem = readProblem('maxLearningRate', data, settings);
  if (!problem.loss.curvature) {
    throw new RangeError(
      "maxLearningRate: the curvature of your own loss is not known. Divide the limit for 'squaredError' by its largest second derivative.",
    );
  }
  const { x } = problem.train;
  if (model instanceof FiniteNetwork) requireOutputs('maxLearningRate', problem, model.outputs);
  const eigenvalue =
    model instanceof FiniteNetwork
      ? networkEigenvalue(model, inputsFor('maxLearningRate: x', model, x))
      : gramEigenvalue(blockOf(requireKernel('maxLearningRate', model).gram(x)));
  if (Number.isFinite(eigenvalue)) return stableLimit(problem, momentum, eigenvalue);
  throw new RangeError('maxLearningRate: the kernel overflows. Scale the inputs down.');
}

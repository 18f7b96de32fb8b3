import type { Kernel } from '@bochner/kernels';
import {
  type ArrayInput,
  type Block,
  blockOf,
  copyBlock,
  is,
  NDArray,
  readOptions,
  requireMemory,
  resultOf,
  subBlock,
  tabulate,
  toExamples,
} from '@bochner/numerics';
import { type LossCurves, withLazyLosses } from '../curves.js';
import { FiniteNetwork } from '../finite/finite-network.js';
import { lossesOfRows } from '../losses/rows.js';
import { squaredError } from '../losses/squared-error.js';
import {
  isMomentum,
  type Problem,
  PROBLEM_RULES,
  type ProblemOptions,
  readProblem,
  requireOutputs,
  type Supervised,
} from '../problem.js';
import { isTimes, readTimes } from '../times.js';
import { couplingOf } from './coupling.js';
import { Modes } from './modes.js';
import { byIntegration, bySteps, inClosedForm } from './solvers.js';

/** The options of `kernelFlow`. */
export interface KernelFlowOptions extends ProblemOptions {
  /** In ascending order, and counted as steps are. The plain squared-error flow takes Infinity too. Default 0, 1, …, 1,000. */
  times?: ArrayInput;
  /** A finite network to start from the outputs of, or those outputs. Default: zero, or the network that is the kernel. */
  initial?: FiniteNetwork | { train: ArrayInput; test?: ArrayInput };
  /** Makes it z″ = −(1 − momentum) z′ − η Θ ∂L/∂z from rest, or with `discrete` the steps of `trainNetwork`. */
  momentum?: number;
  /** Takes steps of gradient descent in place of the flow. Default false. */
  discrete?: boolean;
  /** Added to the diagonal of the training kernel. Default 0. */
  ridge?: number;
}

/** The outputs have the shape [times, examples, outputs]. */
export interface Flow extends LossCurves<'flow'> {
  trainOutputs: NDArray;
  /** Present when `test` was given. */
  testOutputs?: NDArray;
}

function startingOutputs(problem: Problem, initial: KernelFlowOptions['initial']): Float64Array {
  if (initial instanceof FiniteNetwork) {
    const outputs = initial.predict(problem.allInputs);
    requireOutputs('kernelFlow', problem, outputs.shape[1]);
    return outputs.data;
  }
  const start = new Float64Array(problem.allInputs.shape[0] * problem.train.y.columns);
  for (const part of ['train', 'test'] as const) {
    const [rows, columns] = [problem[part]?.x.shape[0], problem.train.y.columns];
    if (!initial || !rows) continue;
    const given = blockOf(toExamples(`kernelFlow: initial.${part}`, initial[part]!));
    if (given.rows !== rows || given.columns !== columns) {
      throw new RangeError(
        `kernelFlow: initial.${part} must be ${rows} × ${columns} like its targets, got ${given.rows} × ${given.columns}.`,
      );
    }
    start.set(given.data, part === 'train' ? 0 : start.length - given.data.length);
  }
  return start;
}

const RULES = {
  ...PROBLEM_RULES,
  times: isTimes.or(tabulate(1001, (step) => step)),
  initial: is.any<KernelFlowOptions['initial']>('a finite network or { train, test }'),
  momentum: isMomentum,
  discrete: is.boolean.or(false),
  ridge: is.nonNegative.or(0),
};

function flowOf(name: string, { train, test, loss }: Problem, times: Float64Array, states: Block): Flow {
  const size = train.y.data.length;
  const [trainStates, testStates] = test
    ? [subBlock(states, 0, 0, Infinity, size), subBlock(states, 0, size)].map((part) => copyBlock(part))
    : [states];
  const shaped = ({ data, columns }: Block): NDArray =>
    new NDArray(data, [times.length, columns / train.y.columns, train.y.columns]);
  const [trainTargets, testTargets] = [copyBlock(train.y), test?.y && copyBlock(test.y)];
  const flow = {
    ...resultOf('flow'),
    name,
    lossTitle: loss.title,
    times,
    trainOutputs: shaped(trainStates),
    testOutputs: test && shaped(testStates),
  };
  // The losses at many times cost more than the flow, so they wait until they are read.
  return withLazyLosses(flow, {
    trainLoss: () => lossesOfRows(loss, trainStates, trainTargets, train.weight),
    testLoss: () => testTargets && lossesOfRows(loss, testStates, testTargets, test!.weight!),
  });
}

/** Flows that differ only in where they start share the kernel matrix and its eigenvectors. */
export function flowsOf(
  kernel: Kernel | FiniteNetwork,
  data: Supervised,
  options: KernelFlowOptions,
): (initial?: KernelFlowOptions['initial']) => Flow {
  const { learningRate, momentum, discrete, ridge, ...settings } = readOptions('kernelFlow', options, RULES);
  const problem = readProblem('kernelFlow', data, settings);
  const { train, loss } = problem;
  const network = kernel instanceof FiniteNetwork ? kernel : undefined;
  if (network) requireOutputs('kernelFlow', problem, network.outputs);
  const isClosed = loss === squaredError && momentum === undefined && !discrete;
  const times = readTimes(
    'kernelFlow',
    settings.times,
    isClosed ? undefined : 'only the plain flow of the squared error has a closed form',
  );
  if (discrete && !times.every((time) => Number.isInteger(time) && time <= 1e8))
    throw new RangeError('kernelFlow: with discrete steps, times must be whole numbers up to 1e8.');
  requireMemory(
    `kernelFlow: keeping the outputs at ${times.length} times`,
    2 * times.length * problem.allInputs.shape[0] * train.y.columns,
    'Ask for fewer times.',
  );

  const solve = isClosed ? inClosedForm : discrete ? bySteps : byIntegration;
  const name = network ? `Flow, ${network.name}` : 'Infinite width';
  let coupling: Block | undefined, modes: Modes | undefined;
  const modesOf = (matrix: Block): Modes => (modes ??= new Modes(matrix));
  return (initial = settings.initial ?? network) => {
    const start = startingOutputs(problem, initial);
    coupling ??= couplingOf('kernelFlow', kernel, problem, ridge);
    return flowOf(name, problem, times, solve({ problem, coupling, modesOf, start, times, learningRate, momentum }));
  };
}

/**
 * Gradient flow in function space, dz/dt = −η Θ(·, X) ∂L/∂z(X): how an infinitely wide network trains. Given a finite
 * network in place of a kernel, it takes that network's full empirical NTK.
 */
export function kernelFlow(kernel: Kernel | FiniteNetwork, data: Supervised, options: KernelFlowOptions = {}): Flow {
  return flowsOf(kernel, data, options)();
}

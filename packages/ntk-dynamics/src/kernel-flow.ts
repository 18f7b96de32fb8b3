import { Kernel } from '@bochner/kernels';
import {
  allocate,
  type ArrayInput,
  block,
  blockOf,
  describe,
  is,
  multiply,
  type NDArray,
  readOptions,
  requireMemory,
  resultOf,
  rowsOf,
  solveOde,
  tabulate,
  toExamples,
  toFiniteVector,
  zeros,
} from '@bochner/numerics';
import type { LossCurves } from './curves.js';
import { FiniteNetwork } from './finite/finite-network.js';
import {
  type Problem,
  PROBLEM_RULES,
  type ProblemOptions,
  readProblem,
  requireOutputs,
  type Supervised,
} from './problem.js';

export interface FlowOptions extends ProblemOptions {
  /** When the outputs are wanted, in ascending order. Time counts as steps do. Default 0, 1, …, 1,000. */
  times?: ArrayInput;
  /** A finite network to start from the outputs of, or those outputs themselves. Default: zero. */
  initial?: FiniteNetwork | { train: ArrayInput; test?: ArrayInput };
}

/** The outputs have the shape [times, examples, outputs]. */
export interface Flow extends LossCurves<'flow'> {
  trainOutputs: NDArray;
  /** Present when `test` was given. */
  testOutputs?: NDArray;
}

function readTimes(input: ArrayInput | undefined): Float64Array {
  const times =
    input === undefined ? tabulate(1001, (step) => step) : toFiniteVector('kernelFlow: times', input).slice();
  const wrong = times.findIndex((time, index) => time < (times[index - 1] ?? 0));
  if (wrong >= 0)
    throw new RangeError(`kernelFlow: times must ascend from 0 or later, but times[${wrong}] is ${times[wrong]}.`);
  return times;
}

function startingOutputs(problem: Problem, initial: FlowOptions['initial']): Float64Array {
  if (initial instanceof FiniteNetwork) {
    const outputs = initial.predict(problem.allInputs);
    requireOutputs('kernelFlow', problem, outputs.shape[1]);
    return outputs.data;
  }
  const start = new Float64Array(problem.allInputs.shape[0] * problem.train.y.columns);
  for (const part of ['train', 'test'] as const) {
    const targets = problem[part]?.y;
    if (!initial || !targets) continue;
    const given = blockOf(toExamples(`kernelFlow: initial.${part}`, initial[part]!));
    if (given.rows !== targets.rows || given.columns !== targets.columns) {
      throw new RangeError(
        `kernelFlow: initial.${part} must be ${targets.rows} × ${targets.columns} like its targets, got ${given.rows} × ${given.columns}.`,
      );
    }
    start.set(given.data, part === 'train' ? 0 : start.length - given.data.length);
  }
  return start;
}

/** Gradient flow in function space, dz/dt = −η Θ(·, X) ∂L/∂z(X): how an infinitely wide network trains. */
export function kernelFlow(kernel: Kernel, data: Supervised, options: FlowOptions = {}): Flow {
  if (!(kernel instanceof Kernel))
    throw new TypeError(`kernelFlow: expected a kernel such as net.ntk, got ${describe(kernel)}.`);
  const { learningRate, initial, ...settings } = readOptions('kernelFlow', options, {
    ...PROBLEM_RULES,
    times: is.any<ArrayInput>('a list of times'),
    initial: is.any<FlowOptions['initial']>('a finite network or { train, test }'),
  });
  const times = readTimes(settings.times);
  const problem = readProblem('kernelFlow', data, settings);
  const { train, test, lossTitle } = problem;
  const start = startingOutputs(problem, initial);
  requireMemory(
    `kernelFlow: keeping the outputs at ${times.length} times`,
    times.length * start.length,
    'Ask for fewer times.',
  );

  const { rows, columns } = train.y;
  const grams = [kernel.gram(train.x), ...(test ? [kernel.gram(test.x, train.x)] : [])].map(blockOf);
  const gradient = block(rows, columns);
  const velocity = block(start.length / columns, columns, allocate(start.length));
  const records = [train, ...(test ? [test] : [])].map((part) => ({
    part,
    outputs: zeros([times.length, part.y.rows, columns]),
    losses: new Float64Array(times.length),
  }));
  solveOde(
    (_, state, slope) => {
      train.loss(state, gradient.data);
      grams.forEach((gram, index) =>
        multiply(gram, gradient, {
          into: rowsOf(velocity, index * rows, gram.rows),
          scale: -learningRate * train.weight,
        }),
      );
      slope.set(velocity.data);
    },
    start,
    {
      times,
      label: 'Kernel flow',
      record: (time, state) =>
        records.forEach(({ part, outputs, losses }, index) => {
          const own = state.subarray(index * rows * columns).subarray(0, part.y.data.length);
          outputs.data.set(own, time * own.length);
          losses[time] = part.loss(own);
        }),
    },
  );
  const [{ outputs: trainOutputs, losses: trainLoss }, held] = records;
  return {
    ...resultOf('flow'),
    name: 'Infinite width',
    lossTitle,
    times,
    trainLoss,
    testLoss: held?.losses,
    trainOutputs,
    testOutputs: held?.outputs,
  };
}

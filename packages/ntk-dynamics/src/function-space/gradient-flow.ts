// Gradient flow on parameters, and the proximal steps that converge to it.
import {
  type ArrayInput,
  block,
  type Block,
  blockOf,
  cholesky,
  copyBlock,
  dot,
  extent,
  is,
  linspace,
  maximize,
  multiply,
  NDArray,
  readOptions,
  type Result,
  resultOf,
  rowOf,
  solveOde,
  squaredDistance,
  tabulate,
  toExamples,
  transpose,
  withProgress,
} from '@bochner/numerics';
import { centralDifferences } from '../differences.js';

import { isTimes, readTimes } from '../times.js';
import { givenNumber, givenVector } from '../user-values.js';

type Value = (parameters: Float64Array) => number;

/** A function to minimise. Without a gradient, central differences give one. */
export type Objective = Value | { value: Value; gradient?(parameters: Float64Array): number | ArrayInput };

export interface Trajectory extends Result<'trajectory'> {
  name: string;
  times: Float64Array;
  /** A row for each time. */
  positions: NDArray;
  values: Float64Array;
}

export interface GradientFlowOptions {
  /** Default: 101 times from 0 to 10. */
  times?: ArrayInput;
  /** A symmetric positive definite M, or a function that gives it at each position. Default: the identity. */
  preconditioner?: ArrayInput | ((parameters: Float64Array) => ArrayInput);
}

function readObjective(caller: string, given: Objective): { value: Value; gradient(at: Float64Array): Float64Array } {
  const own = typeof given === 'function' ? { value: given, gradient: undefined } : given;
  if (typeof own?.value !== 'function')
    throw new TypeError(`${caller}: the objective must be a function, or { value, gradient }.`);
  const value: Value = (at) => givenNumber(`${caller}: the objective`, own.value(at.slice()));
  return {
    value,
    gradient: (at) =>
      own.gradient
        ? givenVector(`${caller}: the gradient`, own.gradient(at.slice()), at.length)
        : centralDifferences(value, at),
  };
}

function readPreconditioner(given: ArrayInput, size: number): Block {
  const matrix = blockOf(toExamples('gradientFlow: preconditioner', given));
  const isSymmetric = (): boolean =>
    squaredDistance(matrix.data, transpose(matrix).data) <= 1e-20 * dot(matrix.data, matrix.data);
  if (matrix.rows === size && matrix.columns === size && isSymmetric() && cholesky(copyBlock(matrix))) return matrix;
  throw new RangeError(
    `gradientFlow: the preconditioner must be a symmetric positive definite ${size} × ${size} matrix.`,
  );
}

function trajectoryOf(name: string, times: Float64Array, states: Block, value: Value): Trajectory {
  const positions = new NDArray(states.data, [states.rows, states.columns]);
  return {
    ...resultOf('trajectory'),
    name,
    times,
    positions,
    values: times.map((_, row) => value(rowOf(states, row))),
  };
}

/** The solution of θ′ = −M ∇L(θ) from `start`. */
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
  const { value, gradient } = readObjective('gradientFlow', objective);
  const initial = givenVector('gradientFlow: start', start);
  const { length } = initial;
  const fixed =
    preconditioner && typeof preconditioner !== 'function' ? readPreconditioner(preconditioner, length) : undefined;
  const states = solveOde(
    (_, state, slope) => {
      const matrix =
        typeof preconditioner === 'function' ? readPreconditioner(preconditioner(state.slice()), length) : fixed;
      const plain = gradient(state);
      slope.set((matrix ? multiply(matrix, block(length, 1, plain)).data : plain).map((entry) => -entry));
    },
    initial,
    { times, label: 'Gradient flow' },
  );
  return trajectoryOf(preconditioner ? 'Preconditioned flow' : 'Gradient flow', times, states, value);
}

/**
 * The steps θ ← argmin L(ϑ) + ‖ϑ − θ‖²/2α, at the times 0, α, 2α, … `flowGap` is the largest distance, at the ends of
 * each step's interval, from the gradient flow. It falls in proportion to α.
 */
export function proximalSteps(
  objective: Objective,
  start: number | ArrayInput,
  options: { stepSize: number; steps?: number },
): Trajectory & { flowGap: number } {
  const { stepSize, steps } = readOptions('proximalSteps', options, {
    stepSize: is.positive.needed(),
    steps: is.integer(1, 1e6).or(100),
  });
  const { value, gradient } = readObjective('proximalSteps', objective);
  const initial = givenVector('proximalSteps: start', start);
  const states = block(steps + 1, initial.length);
  states.data.set(initial);
  withProgress('Proximal steps', (report) => {
    for (let step = 0; step < steps; step++) {
      report(step / steps);
      const from = rowOf(states, step);
      const pull = gradient(from);
      const reach = stepSize * Math.sqrt(dot(pull, pull));
      const slopeAt = (to: Float64Array): Float64Array =>
        gradient(to).map((entry, i) => -entry - (to[i] - from[i]) / stepSize);
      const { position, converged } = maximize(
        (to, slope) => {
          slope.set(slopeAt(to));
          return -value(to) - squaredDistance(to, from) / (2 * stepSize);
        },
        from,
        { tolerance: 1e-16 * (reach ** 2 / stepSize), maxStep: reach },
      );
      if (!converged)
        throw new RangeError(`proximalSteps: step ${step + 1} finds no minimum. Lower stepSize from ${stepSize}.`);
      rowOf(states, step + 1).set(position);
    }
  });
  const times = tabulate(steps + 1, (step) => step * stepSize);
  const flow = blockOf(gradientFlow(objective, initial, { times }).positions);
  const gaps = times.map((_, step) =>
    Math.max(...[step, Math.min(steps, step + 1)].map((end) => squaredDistance(rowOf(states, step), rowOf(flow, end)))),
  );
  return { ...trajectoryOf(`Proximal, step ${stepSize}`, times, states, value), flowGap: Math.sqrt(extent(gaps)[1]) };
}

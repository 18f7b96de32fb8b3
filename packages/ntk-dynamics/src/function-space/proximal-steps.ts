import {
  type ArrayInput,
  block,
  dot,
  extent,
  is,
  maximize,
  readOptions,
  rowOf,
  tabulate,
  withProgress,
} from '@bochner/numerics';
import { followFlow } from './gradient-flow.js';
import { distanceBetween, lengthOf } from './magnitudes.js';
import { type Descent, type Objective, readDescent, type Trajectory } from './objective.js';

/** The options of `proximalSteps`. */
export interface ProximalOptions {
  /** α, which is also the time that a step takes. */
  stepSize: number;
  /** Default 100. */
  steps?: number;
}

/** The minimiser, if there is one. It is sought in units of the explicit step, so that no scale matters. */
function proximalPoint({ value, gradient }: Descent, from: Float64Array, stepSize: number): Float64Array | undefined {
  const pull = lengthOf(gradient(from));
  if (pull === 0) return from;
  const [reach, before] = [stepSize * pull, value(from)];
  const placeOf = (move: Float64Array): Float64Array => from.map((entry, index) => entry + reach * move[index]);
  const { position, converged } = maximize(
    (move, slope) => {
      const to = placeOf(move);
      slope.set(gradient(to).map((entry, index) => -entry / pull - move[index]));
      return (before - value(to)) / reach / pull - dot(move, move) / 2;
    },
    new Float64Array(from.length),
    { tolerance: 1e-16, maxStep: 1 },
  );
  return converged ? placeOf(position) : undefined;
}

/**
 * The steps θ ← argmin L(ϑ) + ‖ϑ − θ‖²/2α, at the times 0, α, 2α, … `flowGap` is the largest distance, at the ends of
 * each step's interval, from the gradient flow. It falls in proportion to α.
 */
export function proximalSteps(
  objective: Objective,
  start: number | ArrayInput,
  options: ProximalOptions,
): Trajectory & { flowGap: number } {
  const { stepSize, steps } = readOptions('proximalSteps', options, {
    stepSize: is.positive.needed(),
    steps: is.integer(1, 1e6).or(100),
  });
  const descent = readDescent('proximalSteps', objective, start);
  const slope = lengthOf(descent.gradient(descent.start));
  if (slope > 0 && slope < 1e-140)
    throw new RangeError('proximalSteps: the changes of the objective underflow. Scale the inputs up.');
  const states = block(steps + 1, descent.start.length);
  states.data.set(descent.start);
  withProgress('Proximal steps', (report) => {
    for (let step = 0; step < steps; step++) {
      report(step / steps);
      const next = proximalPoint(descent, rowOf(states, step), stepSize);
      if (!next)
        throw new RangeError(`proximalSteps: step ${step + 1} finds no minimum. Lower stepSize from ${stepSize}.`);
      rowOf(states, step + 1).set(next);
    }
  });
  const times = tabulate(steps + 1, (step) => step * stepSize);
  const flow = followFlow(descent, times);
  const gaps = times.map((_, step) =>
    Math.max(...[step, Math.min(steps, step + 1)].map((end) => distanceBetween(rowOf(states, step), rowOf(flow, end)))),
  );
  return { ...descent.trajectory(`Proximal, step ${stepSize}`, times, states), flowGap: extent(gaps)[1] };
}

// What the gradient flow and the proximal steps have in common: the function that they descend, and the path.
import { type ArrayInput, type Block, NDArray, type Result, resultOf, rowOf } from '@bochner/numerics';
import { centralDifferences } from '../differences.js';
import { givenNumber, givenVector } from '../user-values.js';
import { distanceBetween, inRange, largestOf, lengthOf } from './magnitudes.js';

type Value = (parameters: Float64Array) => number;

/** A function to minimise. Without a gradient, central differences give one, with steps of 10⁻⁵ max(1, |θ|). */
export type Objective = Value | { value: Value; gradient?(parameters: Float64Array): number | ArrayInput };

/** The path of the parameters as they descend an objective. */
export interface Trajectory extends Result<'trajectory'> {
  /** What a legend calls it. */
  name: string;
  times: Float64Array;
  /** A row for each time. */
  positions: NDArray;
  /** The objective at each time. */
  values: Float64Array;
}

export interface Descent {
  start: Float64Array;
  value: Value;
  gradient(at: Float64Array): Float64Array;
  trajectory(name: string, times: Float64Array, states: Block): Trajectory;
}

/** Differences of half the step agree, unless the objective bends within a step or is lost in rounding. */
function differencesHold(value: Value, at: Float64Array): boolean {
  const whole = centralDifferences(value, at);
  const half = centralDifferences((moved) => value(moved.map((entry, index) => (entry + at[index]) / 2)), at).map(
    (slope) => 2 * slope,
  );
  const size = largestOf(at) || 1;
  const rounding = (Number.EPSILON * Math.abs(value(at))) / (1e-5 * Math.max(1, size));
  return distanceBetween(whole, half) + rounding <= 1e-4 * lengthOf(whole) + 1e-6 * size;
}

export function readDescent(caller: string, objective: Objective, from: number | ArrayInput): Descent {
  const own = typeof objective === 'function' ? { value: objective, gradient: undefined } : objective;
  if (typeof own?.value !== 'function' || !['function', 'undefined'].includes(typeof own.gradient))
    throw new TypeError(`${caller}: the objective must be a function, or two as { value, gradient }.`);
  const name = `${caller}: the objective`;
  const value: Value = (at) => givenNumber(name, own.value(at.slice()));
  const start = givenVector(`${caller}: start`, from);
  inRange(`${name} at the start`, value(start));
  if (!own.gradient && !differencesHold(value, start)) {
    throw new RangeError(
      `${name} cannot be differentiated by steps of 1e-5 at the start. Give { value, gradient }, or choose units in which the parameters and the objective are near 1.`,
    );
  }
  return {
    start,
    value,
    gradient: (at) =>
      own.gradient
        ? givenVector(`${caller}: the gradient`, own.gradient(at.slice()), at.length)
        : centralDifferences(value, at),
    trajectory: (title, times, states) => ({
      ...resultOf('trajectory'),
      name: title,
      times,
      positions: new NDArray(states.data, [states.rows, states.columns]),
      values: inRange(
        name,
        times.map((_, row) => value(rowOf(states, row))),
      ),
    }),
  };
}

import { dot, extent } from './arrays/vectors.js';
import { checkpoint } from './interrupt.js';
import { longAddScaled, longDot } from './linalg/long-vectors.js';

/** Returns a value and writes its gradient. It may be infinite or NaN where it is not defined. */
export type Differentiable = (position: Float64Array, gradient: Float64Array) => number;

const MEMORY = 12;
const MAX_HALVINGS = 30;

/** Gives `value` a gradient by forward differences. */
export function withNumericGradient(value: (position: Float64Array) => number, step = 1e-6): Differentiable {
  return (position, gradient) => {
    const centre = value(position);
    for (let i = 0; i < position.length; i++) {
      const kept = position[i];
      position[i] += step;
      gradient[i] = (value(position) - centre) / step;
      position[i] = kept;
    }
    return centre;
  };
}

interface Pair {
  move: Float64Array;
  /** By how much the gradient fell over the move. */
  fall: Float64Array;
  /** move · fall. */
  curvature: number;
}

function pairOf(position: Float64Array, next: Float64Array, gradient: Float64Array, nextGradient: Float64Array): Pair {
  const [move, fall] = [next.slice(), gradient.slice()];
  longAddScaled(move, -1, position);
  longAddScaled(fall, -1, nextGradient);
  return { move, fall, curvature: longDot(move, fall) };
}

function ascent(gradient: Float64Array, history: Pair[]): Float64Array {
  const direction = gradient.slice();
  const weights = history.map(({ move, fall, curvature }) => {
    const weight = longDot(move, direction) / curvature;
    longAddScaled(direction, -weight, fall);
    return weight;
  });
  const [latest] = history;
  const scale = latest ? latest.curvature / longDot(latest.fall, latest.fall) : 1 / Math.sqrt(dot(gradient, gradient));
  for (let i = 0; i < direction.length; i++) direction[i] *= scale;
  for (let k = history.length - 1; k >= 0; k--) {
    const { move, fall, curvature } = history[k];
    longAddScaled(direction, weights[k] - longDot(fall, direction) / curvature, move);
  }
  return direction;
}

/** A local maximum by L-BFGS. It stops when a step gains less than `tolerance`. No coordinate moves more than `maxStep` at once. */
export function maximize(
  objective: Differentiable,
  start: Float64Array,
  { tolerance = 1e-7, iterations = 200, maxStep = 2 } = {},
): { position: Float64Array; value: number; converged: boolean } {
  let position = start.slice();
  let gradient = new Float64Array(start.length);
  let value = objective(position, gradient);
  const history: Pair[] = [];
  for (let iteration = 0; iteration < iterations; iteration++) {
    const direction = ascent(gradient, history);
    const slope = dot(direction, gradient);
    if (!(slope > tolerance / 10)) return { position, value, converged: Number.isFinite(value) };
    const [next, nextGradient] = [position.slice(), gradient.slice()];
    let reached: number;
    const [least, most] = extent(direction);
    for (let halvings = 0, length = Math.min(1, maxStep / Math.max(-least, most)); ; halvings++, length /= 2) {
      checkpoint();
      if (halvings === MAX_HALVINGS) return { position, value, converged: true };
      next.set(position);
      longAddScaled(next, length, direction);
      reached = objective(next, nextGradient);
      if (reached >= value + 1e-4 * length * slope) break;
    }
    const pair = pairOf(position, next, gradient, nextGradient);
    if (pair.curvature > 0) history.splice(0, Infinity, pair, ...history.slice(0, MEMORY - 1));
    else history.length = 0;
    const gain = reached - value;
    [position, gradient, value] = [next, nextGradient, reached];
    if (gain < tolerance) return { position, value, converged: true };
  }
  return { position, value, converged: false };
}

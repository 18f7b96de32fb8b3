import { copyInto } from './arrays/allocate.js';
import { extent } from './arrays/vectors.js';
import { block, type Block, rowOf, rowsOf, subBlock } from './linalg/block.js';
import { multiply } from './linalg/operations.js';
import { withProgress } from './progress.js';

export interface OdeOptions {
  /** When the state is wanted, in ascending order from 0 or later. */
  times: ArrayLike<number>;
  /** How many of the state's first entries are wanted. Default: all. */
  kept?: number;
  /** The error allowed in one step, relative to each entry plus the size of the solution, or plus 1 if that is less. Default 1e-9. */
  tolerance?: number;
  /** What the progress bar and errors call the problem. */
  label?: string;
}

// The Dormand-Prince 5(4) pair and its fourth-order interpolant.
const NODES = [0, 1 / 5, 3 / 10, 4 / 5, 8 / 9, 1, 1];
const STAGES = [
  [],
  [1 / 5],
  [3 / 40, 9 / 40],
  [44 / 45, -56 / 15, 32 / 9],
  [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
  [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656],
  [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
];
const ERROR = [71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40];
const QUARTIC = [
  -12715105075 / 11282082432,
  0,
  87487479700 / 32700410799,
  -10690763975 / 1880347072,
  701980252875 / 199316789632,
  -1453857185 / 822651844,
  69997945 / 29380423,
];
const MAX_STEPS = 1e6;
const STEPS_TO_JUDGE_BY = 5000;

/** into ← `own` · state + step · Σ weights · slopes, for the rows [state, …slopes] of `basis`. */
function combine(into: Float64Array, basis: Block, own: number, step: number, weights: number[]): void {
  const row = block(1, weights.length + 1, Float64Array.of(own, ...weights.map((weight) => step * weight)));
  multiply(row, rowsOf(basis, 0, row.columns), { into: block(1, into.length, into) });
}

/** The root mean square of the errors, each relative to `floor` plus the size of its entry. */
function errorNorm(errors: Float64Array, before: Float64Array, after: Float64Array, floor: number): number {
  let squares = 0;
  for (let i = 0; i < errors.length; i++) {
    const relative = errors[i] / (floor + Math.max(Math.abs(before[i]), Math.abs(after[i])));
    squares += relative * relative;
  }
  return Math.sqrt(squares / errors.length);
}

/** The weights of the stages that give the state a fraction `s` of the way through a step. */
function interpolationWeights(s: number): number[] {
  return QUARTIC.map((quartic, stage) => {
    const [whole, first, last] = [STAGES[6][stage] ?? 0, Number(stage === 0), Number(stage === 6)];
    return s * (whole + (1 - s) * (first - whole + s * (2 * whole - first - last + (1 - s) * quartic)));
  });
}

/** Integrates y′ = f(t, y) from y(0) = `initial` with adaptive steps. `derivative` writes f into its last argument. The result has a row for each time. */
export function solveOde(
  derivative: (time: number, state: Float64Array, slope: Float64Array) => void,
  initial: Float64Array,
  { times, kept = initial.length, tolerance = 1e-9, label = 'Integrating' }: OdeOptions,
): Block {
  const size = initial.length;
  const end = times[times.length - 1];
  const basis = block(NODES.length + 1, size);
  const [state, ...slopes] = Array.from({ length: basis.rows }, (_, row) => rowOf(basis, row));
  const [trial, errors] = [new Float64Array(size), new Float64Array(size)];
  state.set(initial);
  let time = 0;
  let next = 0;
  derivative(0, state, slopes[0]);
  const largest = (values: Float64Array): number => Math.max(...extent(values).map(Math.abs));
  // The largest entry so far, up to 1. A small solution is then as accurate as one of size 1.
  let unit = Math.max(Number.MIN_VALUE, largest(state));
  let step = 0.01 / largest(slopes[0]);

  return withProgress(label, (report) => {
    // Captured from outside, the result would live as long as the optimiser's memory of this function.
    const states = block(times.length, kept);
    while (times[next] === 0) rowOf(states, next++).set(state.subarray(0, kept));
    for (let attempt = 0; next < times.length; attempt++) {
      report(time / end);
      const isLast = step >= end - time;
      if (isLast) step = end - time;
      const isHopeless = attempt > STEPS_TO_JUDGE_BY && (attempt * end) / time > 1000 * MAX_STEPS;
      if (attempt === MAX_STEPS || isHopeless || !(time + step > time)) {
        throw new RangeError(
          `${label}: the solution blows up or is too stiff at time ${time.toPrecision(4)}. Ask for earlier times.`,
        );
      }
      for (let stage = 1; stage < NODES.length; stage++) {
        combine(trial, basis, 1, step, STAGES[stage]);
        derivative(time + NODES[stage] * step, trial, slopes[stage]);
      }
      combine(errors, basis, 0, step, ERROR);
      const floor = unit < 1 ? Math.min(1, Math.max(unit, largest(trial))) : 1;
      const error = errorNorm(errors, state, trial, floor) / tolerance;
      if (error <= 1) {
        unit = floor;
        const reached = isLast ? end : time + step;
        const weights: number[] = [];
        const first = next;
        for (; times[next] <= reached; next++)
          weights.push(1, ...interpolationWeights((times[next] - time) / step).map((weight) => step * weight));
        if (next > first) {
          multiply(block(next - first, basis.rows, Float64Array.from(weights)), subBlock(basis, 0, 0, Infinity, kept), {
            into: rowsOf(states, first, next - first),
          });
        }
        time = reached;
        copyInto(state, trial);
        slopes[0].set(slopes[6]);
      }
      step *= Number.isNaN(error) ? 0.2 : Math.min(10, Math.max(0.2, 0.9 * error ** -0.2));
    }
    return states;
  });
}

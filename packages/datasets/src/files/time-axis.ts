// From times to a sampling rate and each row's place on an even grid, or to the finding that there is no such grid.
import { allocate, argsort, quantiles, tabulate } from '@bochner/numerics';
import { firstSteps, type Times } from './times.js';

export interface TimeAxis {
  fs: number;
  start: number;
  /** Sorted, and present only if they are uneven. */
  times?: Float64Array;
  /** Whether the rows were in order of time, forwards or backwards. */
  isOrdered: boolean;
  /** Puts a column's values in order of time, with NaN for skipped steps. */
  arrange(values: Float64Array): Float64Array;
}

// Times are often rounded. Farther than this from the grid, in steps, they are uneven.
const MAX_JITTER = 0.2;
const MAX_STEPS_PER_ROW = 20;
// An end that lies this many times farther out than all the rest spans is taken for a slip.
const SLIP = 20;

function isRising(times: Float64Array): boolean {
  for (let row = 1; row < times.length; row++) if (times[row] <= times[row - 1]) return false;
  return true;
}

/** How far the times are at most from their places on a grid of `count` steps. By default row i has the place i. */
function jitterOf(times: Float64Array, count: number, places?: Float64Array): number {
  const [start, { length }] = [times[0], times];
  const rate = count / (times[length - 1] - start);
  let jitter = 0;
  if (places)
    for (let row = 0; row < length; row++)
      jitter = Math.max(jitter, Math.abs((times[row] - start) * rate - places[row]));
  else
    for (let row = 0; row < length; row++) {
      const off = Math.abs((times[row] - start) * rate - row);
      if (off > jitter) jitter = off;
    }
  return jitter;
}

/** Whether the steps differ only by the last digit written, as at 512 Hz in whole milliseconds. */
function isMerelyRounded(times: Float64Array, jitter: number): boolean {
  const [shortest, longest] = quantiles(firstSteps(times), [0, 1]);
  const step = (times[times.length - 1] - times[0]) / (times.length - 1);
  const digit = Math.log10(longest - shortest);
  return (
    times.length >= 100 &&
    longest < 1.5 * step &&
    Math.abs(digit - Math.round(digit)) < 0.01 &&
    jitter * step <= longest - shortest
  );
}

/** The place of each of the sorted times, if steps of about the usual short one fit them all. */
function placesOf(times: Float64Array): Float64Array | undefined {
  const steps = times.subarray(1).map((time, row) => time - times[row]);
  const stride = Math.ceil(steps.length / 10_000);
  const [typical] = quantiles(
    tabulate(Math.floor(steps.length / stride), (index) => steps[index * stride]),
    [0.25],
  );
  let [total, singles] = [0, 0];
  for (let row = 0; row < steps.length; row++) {
    if (steps[row] >= 1.5 * typical) continue;
    total += steps[row];
    singles++;
  }
  const rate = singles / total;
  const places = new Float64Array(times.length);
  for (let row = 0; row < steps.length; row++) {
    if (steps[row] * rate < 0.5) return undefined;
    places[row + 1] = places[row] + Math.round(steps[row] * rate);
  }
  return places;
}

/** `plain` is the jitter if no step is skipped. */
function gridOf(
  times: Float64Array,
  plain: number,
): { count: number; jitter: number; places?: Float64Array } | undefined {
  if (plain <= MAX_JITTER || isMerelyRounded(times, plain)) return { count: times.length - 1, jitter: plain };
  const places = placesOf(times);
  if (!places) return undefined;
  const count = places[places.length - 1];
  const jitter = jitterOf(times, count, places);
  return jitter <= MAX_JITTER && count <= MAX_STEPS_PER_ROW * times.length ? { count, jitter, places } : undefined;
}

/** `fault` makes the error for a row. */
export function timeAxisOf(
  { times: given, unitLength }: Pick<Times, 'times' | 'unitLength'>,
  fault: (row: number, complaint: string) => Error,
): TimeAxis {
  const last = given.length - 1;
  // The usual case takes this one pass.
  const plain = given[last] > given[0] ? jitterOf(given, last) : Infinity;
  const order = plain <= MAX_JITTER || isRising(given) ? undefined : argsort(given);
  const inOrder = (values: Float64Array): Float64Array => (order ? values.map((_, row) => values[order[row]]) : values);
  const times = inOrder(given);
  if (order && !isRising(times)) {
    const repeated = times.find((time, row) => time === times[row + 1])!;
    throw fault(
      given.indexOf(repeated, given.indexOf(repeated) + 1),
      'repeats an earlier time, as when several series are stacked or the clocks go back. Keep one series in a file, name the right column with the option time, or give the rate with the option fs.',
    );
  }
  const [start, length] = unitLength ? [0, unitLength] : [times[0], 1];
  const span = times[last] - times[0];
  if (!(span > 1e-290 && span < 1e290))
    throw fault(order?.[last] ?? last, 'ends a span of time that is too large or too small. Change the unit.');
  const isOrdered = !order || order.every((row, place) => row === last - place);
  const grid = gridOf(times, order ? jitterOf(times, last) : plain);
  if (!grid) {
    const slip = [0, last].find(
      (end) => last > 10 && (end ? times[last - 1] - times[0] : times[last] - times[1]) < span / SLIP,
    );
    if (slip !== undefined)
      throw fault(order?.[slip] ?? slip, 'lies far from all other times. Correct or remove that row.');
    const inUnit = unitLength ? times.map((time) => (time - times[0]) / length) : times;
    return { fs: last / (span / length), start, times: inUnit, isOrdered, arrange: inOrder };
  }
  const { count, jitter, places } = grid;
  // A rate within the times' own rounding of a whole number is that number.
  const fs = count / (span / length);
  const near = [Math.round(fs), 1 / Math.round(1 / fs)].find(
    (whole) => Math.abs(whole / fs - 1) * count <= 2 * jitter + 1e-6,
  );
  const arrange = (values: Float64Array): Float64Array => {
    const sorted = inOrder(values);
    if (!places) return sorted;
    const spread = allocate(count + 1).fill(NaN);
    for (let row = 0; row <= last; row++) spread[places[row]] = sorted[row];
    return spread;
  };
  return { fs: near ?? fs, start, isOrdered, arrange };
}

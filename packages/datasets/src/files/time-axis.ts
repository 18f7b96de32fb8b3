// From a column of times to a sampling rate, a unit, and each row's place on an even grid.
import { extent, quantiles } from '@bochner/numerics';
import { cellError, datesOf, numbersOf } from './columns.js';
import { isDate } from './dates.js';
import type { DecimalMark } from './numbers.js';
import type { Column, TextTable } from './text-table.js';

export interface TimeAxis {
  fs: number;
  start: number;
  timeUnit?: string;
  /** The index of each row in the series. */
  places: Float64Array;
}

const DAY_MS = 86_400_000;
const CLOCK_UNITS = { day: DAY_MS, hour: 3_600_000, minute: 60_000, second: 1000 };
const UNIT_WORDS = {
  year: /^(decimal.?)?(years?|yr)$/i,
  month: /^months?$/i,
  week: /^weeks?$/i,
  day: /^(days?|d|date|m?jd)$/i,
  hour: /^(hours?|hr?)$/i,
  minute: /^(minutes?|min)$/i,
  second: /^(seconds?|sec|s)$/i,
  millisecond: /^(milliseconds?|ms)$/i,
};
const TIME_NAME =
  /^(t|time.*|date.*|(decimal.?)?years?|months?|weeks?|days?|hours?|minutes?|seconds?|m?jd|sample|index)$/i;
// Times are often rounded. Farther than this from the grid, in steps, they are uneven.
const MAX_JITTER = 0.2;
const MAX_STEPS_PER_ROW = 20;

function isMonotonic({ cells }: Column): boolean {
  const values = cells.map((cell) => Number(cell.replace(',', '.')));
  return values.every((value, row) => row === 0 || (value - values[row - 1]) * (values[1] - values[0]) > 0);
}

/** The dates; or a column of numbers that is named like a time or, in a table with no names, only rises or falls. */
export function guessTimeColumn(candidates: readonly Column[]): Column | undefined {
  const numeric = candidates.filter(({ kind }) => kind === 'number');
  const named = numeric
    .filter(({ name }) => TIME_NAME.test(name))
    .sort((a, b) => Number(/^(sample|index)$/i.test(a.name)) - Number(/^(sample|index)$/i.test(b.name)));
  return (
    candidates.find(({ kind }) => kind === 'date') ??
    named.find(isMonotonic) ??
    named[0] ??
    numeric.filter((column) => !column.named).find(isMonotonic)
  );
}

function stepsOf(times: Float64Array): Float64Array {
  const sorted = times.slice().sort();
  return sorted.subarray(1).map((time, index) => time - sorted[index]);
}

/** Monthly and yearly dates become decimal years. Others count from the first, in the largest unit that a step fills. */
function fromDates(dates: Float64Array): { times: Float64Array; timeUnit: string } {
  const steps = stepsOf(dates);
  const [shortest] = extent(steps);
  if (shortest >= 27 * DAY_MS && steps.some((step) => step % shortest !== 0)) {
    return {
      times: dates.map((date) => new Date(date).getUTCFullYear() + new Date(date).getUTCMonth() / 12),
      timeUnit: 'year',
    };
  }
  const [typical] = quantiles(steps, [0.5]);
  const [timeUnit, length] = Object.entries(CLOCK_UNITS).find(([, ms]) => typical >= ms) ?? ['second', 1000];
  const [first] = extent(dates);
  return { times: dates.map((date) => (date - first) / length), timeUnit };
}

function readTimes(
  table: TextTable,
  column: Column,
  options: { decimal?: DecimalMark; dayFirst?: boolean },
): { times: Float64Array; timeUnit?: string } {
  const isCompactDates = column.cells.every((cell) => /^(1[5-9]|2[01])\d{6}$/.test(cell) && isDate(cell));
  if (column.kind === 'date' || isCompactDates) return fromDates(datesOf(table, column, options.dayFirst));
  const times = numbersOf(table, column, options.decimal);
  const absent = times.findIndex(Number.isNaN);
  if (absent >= 0) throw cellError(table, column, absent, 'is no time. Correct or remove that row.');
  const word = column.unit ?? column.name.replace(/^t(ime)?[_ ]/i, '');
  return { times, timeUnit: Object.entries(UNIT_WORDS).find(([, pattern]) => pattern.test(word))?.[0] };
}

export function readTimeAxis(
  table: TextTable,
  column: Column,
  options: { decimal?: DecimalMark; dayFirst?: boolean },
): TimeAxis {
  const { times, timeUnit } = readTimes(table, column, options);
  const steps = stepsOf(times);
  const [start, end] = extent(times);
  if (steps.includes(0)) {
    const repeated = times.slice().sort()[steps.indexOf(0)];
    throw cellError(
      table,
      column,
      times.indexOf(repeated, times.indexOf(repeated) + 1),
      'repeats an earlier time. Keep one series in a file, or name the right column with the option time.',
    );
  }
  const [typical] = quantiles(steps, [0.25]);
  const single = steps.filter((step) => step < 1.5 * typical);
  const rough = single.reduce((total, step) => total + step) / single.length;
  const count = steps.reduce((total, step) => total + Math.round(step / rough), 0);
  const positions = times.map((time) => ((time - start) * count) / (end - start));
  const places = positions.map(Math.round);
  const [, jitter] = extent(positions.map((position, row) => Math.abs(position - places[row])));
  if (jitter > MAX_JITTER || extent(steps)[0] < rough / 2) {
    const row = positions.findIndex((position, index) => Math.abs(position - places[index]) === jitter);
    throw cellError(
      table,
      column,
      row,
      `is off the even step of ${rough.toPrecision(3)}. The times must be evenly spaced, though steps may be skipped.`,
    );
  }
  if (count > MAX_STEPS_PER_ROW * times.length) {
    throw new Error(
      `the ${times.length} times in the column '${column.name}' span ${count} steps. Check the first and the last for a slip.`,
    );
  }
  // A rate within the times' own rounding of a whole number is that number.
  const fs = count / (end - start);
  const near = [Math.round(fs), 1 / Math.round(1 / fs)].find(
    (whole) => Math.abs(whole / fs - 1) * count <= 2 * jitter + 1e-6,
  );
  return { fs: near ?? fs, start, timeUnit, places };
}

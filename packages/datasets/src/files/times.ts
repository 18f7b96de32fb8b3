// From the cells of the time columns to numbers in one unit.
import { extent, quantiles, sum, tabulate } from '@bochner/numerics';
import { cellError, type Cells, type Wanted } from './columns.js';
import { MILLISECONDS, startOfDay } from './dates.js';
import { monthOf, quarterOf } from './months.js';
import type { Table } from './table.js';
import type { Part, TimeColumns } from './time-columns.js';
import { timeUnitOf } from './time-units.js';

export interface Times {
  times: Float64Array;
  timeUnit?: string;
  /** Set if the times are dates: the milliseconds in the unit. They are then to be counted from the first. */
  unitLength?: number;
  warnings: string[];
}

const { day: DAY, hour: HOUR } = MILLISECONDS;
const CENTURY = 36_525 * DAY;
const SAMPLED_STEPS = 5000;
const EPOCH_NAME = /^(date.*|time|time.?stamp.*|epoch|unix.*|index)$/i;
// From 1979 to 2103.
const EPOCH_SECONDS = [3e8, 4.2e9];
// A spreadsheet counts days from 1900. These are 1913 and 2119.
const [SERIAL_DAYS, SERIAL_OF_1970] = [[5000, 80_000], 25_569];
// Larger numbers of days are more likely modified Julian dates, from 1995 on.
const FIRST_MJD = 50_000;
const EPOCH_UNITS = { second: 1e3, millisecond: 1, microsecond: 1e-3, nanosecond: 1e-6 };

const MONTH_READERS: Partial<Record<Part, (text: string) => number>> = { month: monthOf, quarter: quarterOf };

export function wantedFor(columns: TimeColumns): Wanted[] {
  return columns.map(({ part, column }) => ({
    column,
    as: part === 'date' || part === 'clock' ? part : MONTH_READERS[part] ? 'text' : 'number',
  }));
}

/** The positive steps among the first of `times`, in order of time. */
export function firstSteps(times: Float64Array): Float64Array {
  const steps = times.slice(0, SAMPLED_STEPS).sort();
  let count = 0;
  for (let index = 1; index < steps.length; index++) {
    const step = steps[index] - steps[index - 1];
    if (step > 0) steps[count++] = step;
  }
  return steps.subarray(0, count);
}

/** Decimal years, if the dates fall on about one day of the month. */
function monthly(dates: Float64Array, steps: Float64Array): Float64Array | undefined {
  if (steps.length === 0 || extent(steps)[0] < 25 * DAY) return undefined;
  // Midnight on the first, east of Greenwich, is still the month before in UTC.
  const [{ shifted, spread }] = [0, 14 * HOUR]
    .map((shift) => Array.from(dates, (date) => new Date(date + shift)))
    .map((shifted) => ({ shifted, days: extent(shifted.map((date) => date.getUTCDate())) }))
    .map(({ shifted, days }) => ({ shifted, spread: days[1] - days[0] }))
    .sort((a, b) => a.spread - b.spread);
  const isFourWeekly = steps.length > 1 && steps.every((step) => step % (28 * DAY) === 0);
  if (spread > 6 || isFourWeekly) return undefined;
  return Float64Array.from(shifted, (date) => date.getUTCFullYear() + date.getUTCMonth() / 12);
}

/** Monthly and yearly dates become decimal years. Others count from the first, in the largest unit that a step fills. */
function fromDates(dates: Float64Array): Times {
  const steps = firstSteps(dates);
  const years = monthly(dates, steps);
  if (years) return { times: years, timeUnit: 'year', warnings: [] };
  const [typical] = steps.length > 0 ? quantiles(steps, [0.5]) : [DAY];
  const [timeUnit, length] = Object.entries(MILLISECONDS).find(([, ms]) => typical >= 0.95 * ms) ?? ['second', 1000];
  return { times: dates, timeUnit, unitLength: length, warnings: [] };
}

function fromNumbers(times: Float64Array, [{ column }]: TimeColumns, isUnitGiven: boolean): Times {
  const { name, named, unit } = column;
  const [low, high] = [times[0], times[times.length - 1]].sort((a, b) => a - b);
  const stated = timeUnitOf(unit ?? name.replace(/^.*[_ ]/, ''));
  const isOpen = !isUnitGiven && (!stated || /date$/i.test(name));
  if (isOpen && (!named || /date|time/i.test(name)) && low >= 1500 && high <= 2200 && !/^time/i.test(name))
    return { times, timeUnit: 'year', warnings: [] };
  if (isOpen && /^(date|datum|fecha)/i.test(name) && low >= SERIAL_DAYS[0] && high < SERIAL_DAYS[1])
    return fromDates(times.map((days) => Math.round((days - SERIAL_OF_1970) * DAY)));
  if (isOpen && /^(time|zeit)/i.test(name) && low > SERIAL_OF_1970 && high < FIRST_MJD)
    return { times, warnings: [`If '${name}' holds a spreadsheet's serial days, set the option timeUnit to day.`] };
  const size = Math.max(-low, high);
  const [epoch, tick] =
    Object.entries(EPOCH_UNITS).find(
      ([, ms]) => (size * ms) / 1000 >= EPOCH_SECONDS[0] && (size * ms) / 1000 < EPOCH_SECONDS[1],
    ) ?? [];
  if (!isOpen || !tick || !EPOCH_NAME.test(name) || low === 0) return { times, timeUnit: stated, warnings: [] };
  return {
    ...fromDates(times.map((time) => time * tick)),
    warnings: [`'${name}' was read as ${epoch}s since 1970. If it is not, set the option timeUnit.`],
  };
}

/**
 * Years of two digits say nothing of the century. Where the rows leap by most of one, this moves the earlier dates back, and
 * says so.
 */
function settleCenturies(dates: Float64Array): string[] {
  const leapAt = (row: number): number => Math.round((dates[row] - dates[row - 1]) / CENTURY);
  if (!dates.some((_, row) => row > 0 && leapAt(row) !== 0)) return [];
  let centuries = 0;
  const shifts = dates.map((_, row) => (centuries -= row > 0 ? leapAt(row) : 0));
  const [, latest] = extent(shifts);
  dates.forEach((time, row) => {
    const date = new Date(time);
    dates[row] = date.setUTCFullYear(date.getUTCFullYear() + 100 * (shifts[row] - latest));
  });
  const [from, to] = extent(dates).map((time) => new Date(time).getUTCFullYear());
  return [`The years have two digits, and were read as ${from} to ${to}.`];
}

/** `cells` are those of `wantedFor(columns)`. They are changed. */
export function timesOf(table: Table, columns: TimeColumns, cells: Cells[], isUnitGiven: boolean): Times {
  const parts = cells.map(({ values, levels, isComplete }, index) => {
    const { part, column } = columns[index];
    const reader = MONTH_READERS[part];
    const months = reader && levels.map(reader).map((month) => (month < 0 ? NaN : month));
    const numbers = months ? values.map((level) => months[level]) : values;
    if ((months || !isComplete) && Number.isNaN(sum(numbers)))
      throw cellError(table, column, numbers.findIndex(Number.isNaN), 'is no time. Correct or remove that row.');
    return numbers;
  });
  const [{ part: first }] = columns;
  if (first === 'number') return fromNumbers(parts[0], columns, isUnitGiven);
  if (first === 'year' && parts.length === 2)
    return { times: parts[0].map((year, row) => year + parts[1][row] / 12), timeUnit: 'year', warnings: [] };
  const dates =
    first === 'year'
      ? tabulate(parts[0].length, (row) => startOfDay(parts[0][row], parts[1][row], parts[2][row]))
      : parts[0];
  const impossible = first === 'year' ? dates.findIndex(Number.isNaN) : -1;
  if (impossible >= 0) throw cellError(table, columns[2].column, impossible, 'is no day of that month.');
  for (let index = first === 'year' ? 3 : 1; index < parts.length; index++) {
    const length = MILLISECONDS[columns[index].part as keyof typeof MILLISECONDS] ?? 1;
    for (let row = 0; row < dates.length; row++) dates[row] += length * parts[index][row];
  }
  // A clock with no date starts again at midnight.
  if (first === 'clock')
    for (let row = 1; row < dates.length; row++)
      dates[row] += DAY * Math.max(0, Math.round((dates[row - 1] - dates[row]) / DAY));
  const hasShortYears =
    first === 'date' && !columns[0].column.isTyped && !/\d{4}/.test(columns[0].column.sample[0].replace(/\d:.*/, ''));
  const warnings = hasShortYears && columns[0].column.kind === 'date' ? settleCenturies(dates) : [];
  return { ...fromDates(dates), warnings };
}

// Which columns of a table say when each row was taken.
import { withoutNumberFormat } from './cells.js';
import { isDate } from './dates.js';
import { monthOf, quarterOf } from './months.js';
import { isMissing, roughNumber } from './numbers.js';
import type { Column, Table } from './table.js';
import { timeUnitOf } from './time-units.js';

export type Part = 'date' | 'clock' | 'number' | 'year' | 'quarter' | 'month' | 'day' | 'hour' | 'minute' | 'second';

/** The columns that together give the time, coarsest first. */
export type TimeColumns = { part: Part; column: Column }[];

const TIME_NAME =
  /^(t|t[_ ].*|time.*|date.*|.*[_ ](time|date)|zeit.*|datum|temps|tiempo|fecha|epoch|unix.*|elapsed.*)$/i;
const MAX_DATE_COLUMNS = 20;
const QUARTER_NAME = /^(quarter|qtr|quartal|trimestre)$/i;
const COUNTER_NAME = /^(sample|index)([_ ]?(index|number|no))?$/i;
// Each part of a date that may have a column to itself, with its names and its least and greatest value.
const CALENDAR: [Part, RegExp, number, number][] = [
  ['year', /^(year|yr|yy|yyyy|jahr|ann[ée]e|a[ñn]n?o)$/i, 1000, 2400],
  ['month', /^(month|mon?|mn|mm|monat|mois|mes)$/i, 1, 12],
  ['day', /^(day|dy|dd|tag|jour|d[ií]a)$/i, 1, 31],
  ['hour', /^(hour|hr|hh|stunde|heure|hora)$/i, 0, 24],
  ['minute', /^(minute|min|mi|mm)$/i, 0, 59],
  ['second', /^(second|sec|ss)$/i, 0, 60],
];

const numbersIn = ({ sample }: Column): number[] => sample.map(roughNumber).filter(Number.isFinite);

/** Whether the first values only rise or only fall, or else mostly move by one step, as in several series stacked. */
function runsLikeTime(column: Column): boolean {
  const values = numbersIn(column);
  const steps = values.slice(1).map((value, row) => value - values[row]);
  const isUsual = (step: number): boolean => Math.abs(step / steps[0] - 1) < 0.01;
  return (
    steps.length > 0 &&
    (steps.every((step) => step * steps[0] > 0) || steps.filter(isUsual).length > 0.7 * steps.length)
  );
}

function hasTimeName({ name, named, unit }: Column): boolean {
  const isUnit = name.length > 1 && timeUnitOf(name) !== undefined;
  return (
    named &&
    (isUnit ||
      (TIME_NAME.test(name) && (!unit || !/^t/i.test(name) || /^time/i.test(name) || timeUnitOf(unit) !== undefined)))
  );
}

/** Whether its name leaves no doubt. 'T' and 't_max' are often temperatures. */
export function isSurelyTime(column: Column): boolean {
  return hasTimeName(column) && !/^(T|[Tt][_ ].*|min|.*[_ ]time)$/.test(column.name);
}

/** Numbers such as 195803 and 19580329. */
export function hasCompactDates({ sample }: Column): boolean {
  if (!sample.some((cell) => /^[12][\d.,\s']{5}/.test(cell) && roughNumber(cell) >= 1e5)) return false;
  const cells = sample.filter((cell) => !isMissing(cell)).map(withoutNumberFormat);
  const isCompact = (cell: string): boolean =>
    /^(1[5-9]|2[01])(\d\d){2,6}$/.test(cell) && cell.length === cells[0].length && isDate(cell);
  // One slip must be refused as a bad date, and not turn the rest into numbers.
  return cells.filter(isCompact).length > 0.9 * cells.length;
}

function repeats(parts: TimeColumns): boolean {
  const [first, ...others] = parts.map(({ column }) => column.sample);
  return new Set(first.map((cell, row) => others.reduce((all, own) => `${all},${own[row]}`, cell))).size < first.length;
}

/** Adds the columns of finer parts, from the calendar's `level` on, for as long as the times still repeat. */
function refine(parts: TimeColumns, level: number, candidates: readonly Column[]): TimeColumns {
  const [part, name, least, most] = CALENDAR[level] ?? [];
  if (!part) return parts;
  const free = candidates.filter((column) => parts.every((used) => used.column !== column));
  const clock = part === 'hour' && free.find(({ kind }) => kind === 'clock');
  if (clock && repeats(parts)) return [...parts, { part: 'clock', column: clock }];
  const fits = (cell: string): boolean =>
    part === 'month' ? monthOf(cell) >= 0 : roughNumber(cell) >= least && roughNumber(cell) <= most;
  const column = free.find(
    (candidate) =>
      (candidate.named ? name.test(candidate.name) : candidate.index === parts.at(-1)!.column.index + 1) &&
      2 * candidate.sample.filter(fits).length > candidate.sample.length &&
      (candidate.named ? level < 3 || repeats(parts) : repeats(parts) && numbersIn(candidate).every(Number.isInteger)),
  );
  return column ? refine([...parts, { part, column }], level + 1, candidates) : parts;
}

function holdsWholeNumbers(column: Column, least = -Infinity, most = Infinity): boolean {
  const values = numbersIn(column);
  return values.length > 0 && values.every((value) => Number.isInteger(value) && value >= least && value <= most);
}

/** By its place and its values, whatever its name. */
function looksLikeYears(column: Column): boolean {
  const [, , least, most] = CALENDAR[0];
  return column.index === 0 && holdsWholeNumbers(column, least, most);
}

function isYears(column: Column): boolean {
  const [, name] = CALENDAR[0];
  return column.named ? name.test(column.name) && holdsWholeNumbers(column) : looksLikeYears(column);
}

/** `column` with the other columns that complete it, as a month does a year. */
export function timeColumnsFrom(column: Column, candidates: readonly Column[]): TimeColumns {
  if (column.kind === 'clock') return [{ part: 'clock', column }];
  if (column.kind !== 'number' || hasCompactDates(column)) return refine([{ part: 'date', column }], 3, candidates);
  const calendar = isYears(column) ? refine([{ part: 'year', column }], 1, candidates) : [];
  const quarter =
    calendar.length === 1 &&
    candidates.find(({ name, sample }) => QUARTER_NAME.test(name) && quarterOf(sample[0]) >= 0);
  if (quarter) calendar.push({ part: 'quarter', column: quarter });
  return calendar.length > 1 ? calendar : [{ part: 'number', column }];
}

/** The dates; or numbers that are named like a time or, where names say nothing, run like one. */
export function guessTimeColumns(table: Table, candidates: readonly Column[]): TimeColumns | undefined {
  const numeric = candidates.filter(({ kind, shape }) => kind === 'number' && !shape);
  const completed = (column?: Column): TimeColumns | undefined => column && timeColumnsFrom(column, candidates);
  const dates = candidates
    .filter(({ kind }) => kind === 'date')
    .slice(0, MAX_DATE_COLUMNS)
    .map((column) => completed(column)!);
  const calendar = completed(numeric.find(isYears));
  const isUnnamed = (column: Column): boolean => !column.named || Boolean(table.hasDoubtfulNames);
  // A rate in the file says more than a row counter does.
  const counters = numeric.filter((column) => !column.fs && (isUnnamed(column) || COUNTER_NAME.test(column.name)));
  // With no rival, the dates need not be looked at.
  if (dates.length === 1 && !calendar && !numeric.some(hasTimeName)) return dates[0];
  return (
    dates.find((parts) => !repeats(parts)) ??
    (calendar && calendar.length > 1 ? calendar : undefined) ??
    completed(numeric.filter(hasTimeName).find(runsLikeTime)) ??
    dates[0] ??
    completed(
      candidates.find(({ kind }) => kind === 'clock') ?? numeric.find(isSurelyTime) ?? counters.find(runsLikeTime),
    ) ??
    completed(numeric.find((column) => column.index === 0 && hasCompactDates(column) && runsLikeTime(column))) ??
    // Dates in a spelling that is not known must not pass for labels.
    completed(
      candidates.find(
        (column) => column.kind === 'text' && !column.fs && isSurelyTime(column) && /\d/.test(column.sample[0]),
      ),
    )
  );
}

/** Whether a column only says the time again, as a decimal year beside a year and a month does, or counts the rows. */
export function restatesTime(column: Column, [{ part, column: first }]: TimeColumns): boolean {
  const isNamedPart =
    column.named &&
    part === 'date' &&
    CALENDAR.some(([, name]) => name.test(column.name) && !/^(min|mm)$/i.test(column.name));
  const isDecimalYear =
    part === 'year' &&
    column.sample.filter((cell, row) => Math.abs(roughNumber(cell) - roughNumber(first.sample[row]) - 0.5) <= 0.5)
      .length >
      0.9 * column.sample.length;
  return (
    isNamedPart ||
    isDecimalYear ||
    (((hasTimeName(column) && column.name !== 'T') || COUNTER_NAME.test(column.name)) && runsLikeTime(column))
  );
}

/** A column that runs like a time, though its name does not say so. */
export function possibleTime(candidates: readonly Column[]): Column | undefined {
  return candidates.find(
    (column) =>
      column.index === 0 && (column.kind === 'number' ? runsLikeTime(column) : /\d\D{1,20}\d/.test(column.sample[0])),
  );
}

/** The years and the twelve months of a table that has a row for each year. */
export function monthColumns({ columns }: Table): Column[] | undefined {
  const numeric = columns.length > 12 ? columns.filter(({ kind }) => kind === 'number') : [];
  const years = numeric.find(isYears) ?? numeric.find(looksLikeYears);
  if (!years) return undefined;
  const months = Array.from({ length: 12 }, (_, month) =>
    columns.find((column) => column !== years && column.named && monthOf(column.name) === month),
  );
  return months.every(Boolean) ? [years, ...(months as Column[])] : undefined;
}

// Finds columns by name, and reads them in the one way that all their cells allow.
import { sizeOf, sumOfSquares } from '@bochner/numerics';
import { hasOpenOrder, parseDate } from './dates.js';
import { type DecimalMark, doubtfulBrackets, isNumber, provenMark } from './numbers.js';
import type { Column, Reading, Table } from './table.js';

export interface CellOptions {
  /** Numbers that stand for a missing value, such as −9.99, or for a category words such as 'unknown'. */
  missing?: readonly (number | string)[];
  /** Needed only when the file leaves it open whether 1,234 is about one or a thousand. */
  decimal?: DecimalMark;
  /** Needed only when the file leaves it open whether 01/02/2024 is in February. */
  dayFirst?: boolean;
}

export interface Wanted {
  column: Column;
  as: 'number' | 'date' | 'clock' | 'text';
}

export interface Cells {
  /** NaN where a cell is missing. For text, each cell's place in `levels`. */
  values: Float64Array;
  levels: string[];
  /** Set if it is known that no cell is missing. */
  isComplete?: boolean;
}

const MAX_LISTED = 70;

/** Names, or for columns that have none, positions with the first cell. */
export function listNames(columns: readonly Column[]): string {
  const names = columns
    .slice(0, MAX_LISTED)
    .map(({ name, named, index, sample }) =>
      named ? `'${name.slice(0, 40)}'` : `${index + 1} (${sample[0]?.slice(0, 40) ?? ''}, …)`,
    );
  return names.join(', ') + (columns.length > MAX_LISTED ? ` and ${columns.length - MAX_LISTED} more` : '');
}

/** Text without its letter case, spaces and punctuation. */
function folded(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.()[\]]+/g, '');
}

/** The keys by which a column is found, from the best kind of match to the worst. */
const SPELLINGS: ((column: Column) => string[])[] = [
  ({ name, unit }) => (unit === undefined ? [name] : [name, `${name} (${unit})`, `${name} [${unit}]`]),
  ({ name, unit = '' }) => [name, name + unit].map(folded),
  ({ name, fs }) => (fs === undefined ? [] : [folded(name.replace(/^\S+ /, ''))]),
];

// Thousands of columns may be asked for by name.
const indexes = new WeakMap<Table, Map<string, Column[]>[]>();

function columnsSpelt(table: Table, spelling: number, key: string): Column[] | undefined {
  const own = indexes.get(table) ?? indexes.set(table, []).get(table)!;
  if (!own[spelling]) {
    const index = (own[spelling] = new Map());
    for (const column of table.columns)
      for (const name of new Set(SPELLINGS[spelling](column)))
        (index.get(name) ?? index.set(name, []).get(name)).push(column);
  }
  return own[spelling].get(key);
}

/** The column with this name, or at this position, counted from 1. 'o1' finds 'EEG O1' if nothing fits better. */
export function findColumn(table: Table, wanted: string | number): Column {
  const [{ columns }, text] = [table, String(wanted).trim()];
  const named =
    typeof wanted === 'string'
      ? (columnsSpelt(table, 0, text) ?? columnsSpelt(table, 1, folded(text)) ?? columnsSpelt(table, 2, folded(text)))
      : undefined;
  const matches = named ?? [columns[Number(text) - 1]].filter(Boolean);
  if (matches.length > 1)
    throw new Error(`several columns are named '${text}'. Give the position instead, counted from 1.`);
  if (matches.length === 1) return matches[0];
  const hint = columns.some(({ named }) => named)
    ? ''
    : ' No names were found: give a position, or set the option header.';
  throw new Error(`there is no column '${text}'. The columns are ${listNames(columns)}.${hint}`);
}

export function cellError(table: Table, column: Column, row: number, complaint: string): Error {
  const cell = table.cell(column, row).slice(0, 40);
  return new Error(`${table.place(row)}: '${cell}' in the column '${column.name}' ${complaint}`);
}

function numberReadings(table: Table, { sample }: Column, markOfTable: () => DecimalMark | undefined): Reading[] {
  const hasCommas = sample.some((cell) => cell.includes(',') && isNumber(cell));
  const mark = provenMark(sample) ?? markOfTable();
  if (mark === ',' || (mark && hasCommas)) return [mark];
  // Where semicolons separate, 987 beside 1.234 looks like points between thousands.
  const mayBeGrouped =
    !mark && table.separator === ';' && [/^-?\d+$/, /\./].every((form) => sample.some((cell) => form.test(cell)));
  return hasCommas || mayBeGrouped ? ['.', ','] : ['plain'];
}

function dateReadings(column: Column, dayFirst?: boolean): Reading[] {
  const open = column.isTyped ? [] : column.sample.filter(hasOpenOrder);
  if (open.length === 0) return [dayFirst === false ? 'monthFirst' : 'dayFirst'];
  const possible = [true, false].filter((order) => open.every((cell) => !Number.isNaN(parseDate(cell, order))));
  const orders = dayFirst !== undefined ? [dayFirst] : possible.length > 0 ? possible : [true, false];
  return orders.map((order) => (order ? 'dayFirst' : 'monthFirst'));
}

function firstUnreadable(values: Float64Array): number {
  for (let row = 0; row < values.length; row++) if (Math.abs(values[row]) === Infinity) return row;
  return -1;
}

const COMPLAINTS = {
  number: 'is not a finite number. Correct it, leave it empty if it is missing, or remove that row.',
  date: 'is not a date in a known spelling, such as 2024-03-01. Correct it, or give the rate with the option fs.',
  clock: 'is not a time of day. Correct or remove that row.',
};

/** The one among `candidates` that reads every cell, or an error that says why there is none or more than one. */
function settle(
  table: Table,
  { column, as }: Wanted,
  readings: Reading[],
  candidates: Float64Array[],
): Omit<Cells, 'levels'> {
  if (candidates.length === 1 && (column.isRaw || Number.isFinite(sumOfSquares(candidates[0]))))
    return { values: candidates[0], isComplete: true };
  const failures = candidates.map(firstUnreadable);
  const [values, rival] = candidates.filter((_, index) => failures[index] < 0);
  if (!values) {
    const row = Math.floor(Math.max(...failures) / sizeOf(column.shape ?? []));
    if (readings[0] !== 'plain' || !isNumber(table.cell(column, row)))
      throw cellError(table, column, row, COMPLAINTS[as as keyof typeof COMPLAINTS]);
    // The first comma lies beyond the sample.
    const marks: Reading[] = ['.', ','];
    return settle(table, { column, as }, marks, table.read(marks.map((mark) => ({ index: column.index, as: mark }))));
  }
  const disputed = rival?.findIndex((value, row) => !Object.is(value, values[row])) ?? -1;
  if (disputed < 0) return { values };
  if (as === 'date')
    throw cellError(
      table,
      column,
      disputed,
      'could be day-first or month-first. Set the option dayFirst to true or false.',
    );
  const mark = table.cell(column, disputed).includes(',') ? 'comma' : 'point';
  if (mark === 'comma' && table.separator === ';') return { values: rival };
  throw cellError(
    table,
    column,
    disputed,
    `may have a decimal or a thousands ${mark}. Set the option decimal to ',' or '.'.`,
  );
}

/** Reads the wanted columns in one pass over the table. */
export function readColumns(table: Table, wanted: readonly Wanted[], options: CellOptions): Cells[] {
  let proof: { mark?: DecimalMark } | undefined;
  const markOfTable = (): DecimalMark | undefined =>
    (proof ??= { mark: provenMark(table.columns.flatMap(({ kind, sample }) => (kind === 'number' ? sample : []))) })
      .mark;
  const plans = wanted.map(({ column, as }) => {
    const mark = column.isTyped ? '.' : options.decimal;
    const readings: Reading[] =
      as === 'number'
        ? mark
          ? [mark]
          : numberReadings(table, column, markOfTable)
        : as === 'date'
          ? dateReadings(column, options.dayFirst)
          : [as];
    return { readings, levels: as === 'text' ? new Map<string, number>() : undefined, index: column.index };
  });
  const read = table.read(plans.flatMap(({ readings, ...rest }) => readings.map((as) => ({ ...rest, as }))));
  for (const { column, as } of wanted) {
    const row = as === 'number' && !column.isTyped ? doubtfulBrackets(column.sample) : -1;
    if (row >= 0) throw cellError(table, column, row, 'may be negative or not. Write it without the brackets.');
  }
  let next = 0;
  return plans.map(({ readings, levels }, place) => ({
    ...settle(table, wanted[place], readings, read.slice(next, (next += readings.length))),
    levels: [...(levels?.keys() ?? [])],
  }));
}

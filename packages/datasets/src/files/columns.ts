import { tabulate } from '@bochner/numerics';
import { parseDate } from './dates.js';
import { type DecimalMark, decimalMarkOf, isMissing, parseNumber } from './numbers.js';
import type { Column, TextTable } from './text-table.js';

export function listNames(columns: readonly Column[]): string {
  return columns.map(({ name }) => `'${name}'`).join(', ');
}

/** The column with this name, in any letter case, or at this position, counted from 1. */
export function findColumn({ columns }: TextTable, wanted: string | number): Column {
  const text = String(wanted).trim();
  const namesOf = ({ name, unit }: Column): string[] => [name, `${name} (${unit})`, `${name} [${unit}]`];
  const exact = columns.filter((column) => namesOf(column).includes(text));
  const matches =
    exact.length > 0
      ? exact
      : columns.filter((column) => namesOf(column).some((name) => name.toLowerCase() === text.toLowerCase()));
  if (matches.length > 1)
    throw new Error(`several columns are named '${text}'. Give the position instead, counted from 1.`);
  const column = matches[0] ?? columns[Number(text) - 1];
  if (!column) throw new Error(`there is no column '${text}'. The columns are ${listNames(columns)}.`);
  return column;
}

export function cellError({ lines }: TextTable, column: Column, row: number, complaint: string): Error {
  return new Error(
    `line ${lines[row]}: '${column.cells[row].slice(0, 40)}' in the column '${column.name}' ${complaint}`,
  );
}

/** The column's values, with NaN for a missing one. */
export function numbersOf(table: TextTable, column: Column, decimal?: DecimalMark): Float64Array {
  const { cells } = column;
  const mark = decimal ?? decimalMarkOf(cells) ?? (table.separator === ';' ? ',' : undefined);
  if (!mark) {
    throw cellError(
      table,
      column,
      cells.findIndex((cell) => cell.includes(',')),
      "may have a decimal or a thousands comma. Set the option decimal to ',' or '.'.",
    );
  }
  return tabulate(cells.length, (row) => {
    const value = parseNumber(cells[row], mark);
    if (Number.isFinite(value) || isMissing(cells[row])) return value;
    throw cellError(table, column, row, 'is not a finite number. Correct it, or leave it empty if it is missing.');
  });
}

/** The column's dates, in milliseconds since 1970. */
export function datesOf(table: TextTable, column: Column, dayFirst?: boolean): Float64Array {
  const readings = (dayFirst === undefined ? [true, false] : [dayFirst]).map((order) =>
    Float64Array.from(column.cells, (cell) => parseDate(cell, order)),
  );
  const failures = readings.map((dates) => dates.findIndex(Number.isNaN));
  const [dates, rival] = readings.filter((_, index) => failures[index] < 0);
  if (!dates) throw cellError(table, column, Math.max(...failures), 'is not a date. Correct or remove that row.');
  const disputed = rival?.findIndex((date, row) => date !== dates[row]) ?? -1;
  if (disputed >= 0)
    throw cellError(
      table,
      column,
      disputed,
      'could be day-first or month-first. Set the option dayFirst to true or false.',
    );
  return dates;
}

// What the text of one cell means.
import { isDate, parseClock, parseDate } from './dates.js';
import { isMissing, isNumber, parseNumber, roughNumber } from './numbers.js';
import type { Kind, Request } from './table.js';

/** Stands for a cell that holds a list or a record. */
export const NESTED = '(nested data)';

const MAX_LEVELS = 10e6;

/** A date such as 19580329 may have been written as a number, with a decimal point or separators of thousands. */
export function withoutNumberFormat(cell: string): string {
  return /^\d[\d.,\s']{5,}$/.test(cell) && /\D/.test(cell) && roughNumber(cell) >= 1e5
    ? String(roughNumber(cell))
    : cell;
}

function addLevel(cell: string, levels: Map<string, number>): number {
  if (levels.size >= MAX_LEVELS)
    throw new Error(`a column has over ${MAX_LEVELS / 1e6} million different texts. List it in the option ignore.`);
  // The copy lets go of the long string that the cell may have been cut from.
  return levels.set(cell.length > 12 ? Buffer.from(cell).toString() : cell, levels.size).size - 1;
}

/** As `Table.read` gives it. */
export function readCell(cell: string, { as, levels }: Request): number {
  if (as === 'text') return levels!.get(cell) ?? addLevel(cell, levels!);
  if (isMissing(cell)) return NaN;
  if (as === 'plain' && cell.includes(',')) return Infinity;
  const value =
    as === 'clock'
      ? parseClock(cell)
      : as === 'dayFirst' || as === 'monthFirst'
        ? parseDate(withoutNumberFormat(cell), as === 'dayFirst')
        : parseNumber(cell, as === ',' ? ',' : '.');
  return Number.isFinite(value) ? value : Infinity;
}

const TESTS = { number: isNumber, date: isDate, clock: (cell: string) => !Number.isNaN(parseClock(cell)) };

export function isOfKind(cell: string, kind: Kind): boolean {
  return kind === 'text' || kind === 'empty' || TESTS[kind](cell);
}

/** What most of the cells that are present are. */
export function kindOf(cells: readonly string[]): Kind {
  const all = cells.filter((cell) => !isMissing(cell));
  if (all.length === 0) return 'empty';
  const isMostly = (kind: Kind): boolean => {
    let [yes, no] = [0, 0];
    while (2 * yes <= all.length && 2 * no < all.length) {
      if (isOfKind(all[yes + no], kind)) yes++;
      else no++;
    }
    return 2 * yes > all.length;
  };
  return (['number', 'date', 'clock'] as const).find(isMostly) ?? 'text';
}

/** Whether it is a number, a date or a time of day. */
export function isValue(cell = ''): boolean {
  return /\d/.test(cell) && (isNumber(cell) || isDate(cell) || TESTS.clock(cell));
}

export function isWord(cell = ''): boolean {
  return !isMissing(cell) && !isValue(cell);
}

// What the text of one cell means.
import { isDate, parseClock, parseDate } from './dates.js';
import { isMissing, isNumber, parseNumber, roughNumber } from './numbers.js';
import type { Kind, Request } from './table.js';

/** A date such as 19580329 may have been written as a number, with a decimal point or separators of thousands. */
export function withoutNumberFormat(cell: string): string {
  return /^\d[\d.,\s']{5,}$/.test(cell) && roughNumber(cell) >= 1e5 ? String(roughNumber(cell)) : cell;
}

/** As `Table.read` gives it. */
export function readCell(cell: string, { as, levels }: Request): number {
  // The copy lets go of the long string that the cell may have been cut from.
  if (as === 'text')
    return (
      levels!.get(cell) ?? levels!.set(cell.length > 12 ? Buffer.from(cell).toString() : cell, levels!.size).size - 1
    );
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
  const present = cells.filter((cell) => !isMissing(cell));
  if (present.length === 0) return 'empty';
  const isMostly = (kind: Kind): boolean => 2 * present.filter((cell) => isOfKind(cell, kind)).length > present.length;
  return (['number', 'date', 'clock'] as const).find(isMostly) ?? 'text';
}

export function isWord(cell = ''): boolean {
  return !isMissing(cell) && !Object.values(TESTS).some((test) => test(cell));
}

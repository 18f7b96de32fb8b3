// Numbers as people and spreadsheets write them.
const MISSING =
  /^(|[+-]?nan|nat|n\/?a|n\.a\.|#n\/a|#(div\/0|value|num|ref|null|wert|zahl)!|#name\?|#nv|<na>|\\n|null|nil|none|missing|-{1,3}|\*+|[?.–—])$/i;
const PLAIN = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}([,' ]\d{3})+(\.\d*)?$/,
  ',': /^[+-]?([1-9]\d{0,2}([.' ]\d{3})+|\d+)(,\d*)?(e[+-]?\d+)?$/i,
};
// Fortran writes 1.5D+03.
const DOUBLE_EXPONENT = /d(?<=\.\d*d)(?=[+-]\d+$)/i;
// Accountants write −12.5 as (12.5) or 12.5-.
const OWED = /^(?:\((\d[\d.,' ]*)\)|(\d[\d.,' ]*)-)$/;
const MAX_LENGTH = 400;

export type DecimalMark = '.' | ',';

const isDigit = (code: number): boolean => code >= 48 && code <= 57;

export function isMissing(cell: string): boolean {
  return !isDigit(cell.charCodeAt(cell.length - 1)) && MISSING.test(cell);
}

/** The number in `cell`, or NaN. */
export function parseNumber(cell: string, decimal: DecimalMark): number {
  if (decimal === '.' && PLAIN.test(cell)) return Number(cell);
  if (cell.length > MAX_LENGTH) return NaN;
  const ascii = /[^ -~]/.test(cell) ? cell.normalize('NFKC').replace(/[−–]/g, '-').replaceAll('’', "'") : cell;
  const text = ascii.replace(DOUBLE_EXPONENT, 'e').replace(OWED, '-$1$2');
  if (decimal === ',') return GROUPED[','].test(text) ? Number(text.replace(/[.' ]/g, '').replace(',', '.')) : NaN;
  return PLAIN.test(text) || GROUPED['.'].test(text) ? Number(text.replace(/[,' ]/g, '')) : NaN;
}

/** The number under either mark, for judging a layout. */
export function roughNumber(cell: string): number {
  const value = parseNumber(cell, '.');
  return Number.isNaN(value) ? parseNumber(cell, ',') : value;
}

export function isNumber(cell: string): boolean {
  return PLAIN.test(cell) || !Number.isNaN(roughNumber(cell));
}

/** The place of a number in brackets among `cells`, if they may mean something else than a minus sign. Otherwise −1. */
export function doubtfulBrackets(cells: readonly string[]): number {
  const first = cells.findIndex((cell) => cell[0] === '(' && isNumber(cell));
  const others = first < 0 ? [] : cells.filter((cell) => cell[0] !== '(' && isNumber(cell));
  return others.length > 0 && others.every((cell) => roughNumber(cell) >= 0) ? -1 : first;
}

/** The decimal mark of the first cell that allows only one. 12 and 1,234 allow both. */
export function provenMark(cells: readonly string[]): DecimalMark | undefined {
  for (const cell of cells) {
    if (!/[.,]/.test(cell)) continue;
    const [withPoint, withComma] = [parseNumber(cell, '.'), parseNumber(cell, ',')].map(Number.isFinite);
    if (withPoint !== withComma) return withPoint ? '.' : ',';
  }
  return undefined;
}

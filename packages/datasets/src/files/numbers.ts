// Numbers as people and spreadsheets write them.
const MISSING = /^(|nan|n\/?a|#n\/a|null|none|missing|-{1,3}|[?.–—])$/i;
const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED = {
  '.': /^[+-]?[1-9]\d{0,2}([,' ]\d{3})+(\.\d*)?$/,
  ',': /^[+-]?([1-9]\d{0,2}([.' ]\d{3})+|\d+)(,\d*)?(e[+-]?\d+)?$/i,
};

export type DecimalMark = '.' | ',';

export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

/** The number in `cell`, or NaN. */
export function parseNumber(cell: string, decimal: DecimalMark): number {
  if (decimal === '.' && PLAIN.test(cell)) return Number(cell);
  const text = cell.normalize('NFKC').replace('−', '-').replaceAll('’', "'");
  if (decimal === ',') return GROUPED[','].test(text) ? Number(text.replace(/[.' ]/g, '').replace(',', '.')) : NaN;
  return PLAIN.test(text) || GROUPED['.'].test(text) ? Number(text.replace(/[,' ]/g, '')) : NaN;
}

export function isNumber(cell: string): boolean {
  return !Number.isNaN(parseNumber(cell, '.')) || !Number.isNaN(parseNumber(cell, ','));
}

/** The decimal mark that `cells` prove, or nothing if they hold a comma that could be either kind, as in 1,234. */
export function decimalMarkOf(cells: readonly string[]): DecimalMark | undefined {
  if (!cells.some((cell) => cell.includes(',') && isNumber(cell))) return '.';
  for (const cell of cells) {
    const [withPoint, withComma] = [parseNumber(cell, '.'), parseNumber(cell, ',')].map(
      (value) => !Number.isNaN(value),
    );
    if (withPoint !== withComma) return withPoint ? '.' : ',';
  }
  return undefined;
}

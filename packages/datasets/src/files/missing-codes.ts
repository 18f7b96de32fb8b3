// Numbers that stand for a missing value.
import type { CellOptions } from './columns.js';
import { roughNumber } from './numbers.js';
import { leastAbove } from './simd-values.js';
import type { Column } from './table.js';

const USUAL_CODES = [-999, -9999, -99999, -99.9, -99.99, -999.9, -999.99, -9999.9, -9.99];

/** Turns the user's codes into NaN. The warning is for a usual code that was not named. */
export function markMissing(
  values: Float64Array,
  { name, isRaw }: Pick<Column, 'name' | 'isRaw'>,
  { missing = [] }: CellOptions,
): string[] {
  for (const code of missing.map((given) => roughNumber(String(given)))) {
    // A file in single precision holds the nearest such number.
    const single = Math.fround(code);
    for (let row = 0; row < values.length; row++) if (values[row] === code || values[row] === single) values[row] = NaN;
  }
  const lowest = isRaw ? NaN : leastAbove(values, -Infinity);
  const isCode =
    lowest === -1
      ? leastAbove(values, lowest) >= 0 && values.some((value) => value > 20)
      : USUAL_CODES.includes(lowest) && leastAbove(values, lowest) > lowest / 2;
  return isCode
    ? [`'${name}' holds ${lowest}, apart from its other values. If that means missing, say so with the option missing.`]
    : [];
}

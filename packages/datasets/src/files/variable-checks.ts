// What the values of a column say about its place in a data set.
import type { Label } from '@bochner/numerics';
import { NESTED } from './cells.js';
import { cellError } from './columns.js';
import { nextGap, rowCount, type Variable, withoutRows } from './variables.js';

const MAX_CLASS_NUMBER = 20;
const [FEW_CATEGORIES, MAX_CATEGORIES] = [20, 1000];
const IDENTIFIER = /^(id|index|row|.*[_ ]id)$/i;
const QUANTITY_AS_TEXT =
  /^([$€£¥] ?-?[\d.,]+|\([\d.,]+\)|-?[\d.,]+(-| ?[%$€£°].?| \p{L}{1,5}(\/\p{L}+)?)|-?\d+[.,]\d+\p{L}{1,5})$/u;

/** Why a column that the user did not ask for is no feature, if it is none. */
export function objectionTo(variable: Variable, hasNames: boolean): string | undefined {
  const { column, values, labels } = variable;
  if (labels?.length === 0) return 'it is empty';
  if (labels?.includes(NESTED)) return 'it holds lists or records';
  const rows = values.length;
  if (labels && nextGap(variable) >= 0 && 2 * values.filter(Number.isNaN).length > rows)
    return 'most of its texts are missing, as with remarks';
  const isUnique = labels
    ? labels.length > Math.min(MAX_CATEGORIES, Math.max(FEW_CATEGORIES, rows / 2)) ||
      (labels.length === rows && rows > 4)
    : false;
  if (isUnique) return `its ${labels!.length} different texts look like identifiers`;
  const isCounter =
    (column.named ? IDENTIFIER.test(column.name) : hasNames && column.index === 0) &&
    values.every(Number.isInteger) &&
    new Set(values).size === rows;
  return isCounter ? 'it only numbers the rows' : undefined;
}

/** Refuses a column such as '12 kg', '15 kg', which would otherwise pass for categories. */
export function requireNoQuantities({ table, column, values, labels = [] }: Variable): void {
  const isQuantity = (label: Label): boolean => QUANTITY_AS_TEXT.test(String(label));
  if (2 * labels.filter(isQuantity).length <= labels.length) return;
  const row = values.indexOf(labels.findIndex(isQuantity));
  throw cellError(
    table,
    column,
    row,
    'is a number with a sign or unit. Write plain numbers, or list the column in the option categorical.',
  );
}

export function holdsClasses({ values, labels }: Variable): boolean {
  if (labels) return true;
  const distinct = new Set<number>();
  for (let row = 0; row < values.length && distinct.size <= MAX_CLASS_NUMBER + 2; row++) distinct.add(values[row]);
  const isCode = (value: number): boolean => Number.isInteger(value) && value >= -1 && value <= MAX_CLASS_NUMBER;
  return (
    (distinct.size === 2 && values.length > 2) || ([...distinct].every(isCode) && 2 * distinct.size <= values.length)
  );
}

/** The variables with as many rows each and nothing missing, and a warning if that took rows away. */
export function complete(variables: Variable[], dropIncomplete?: boolean): { kept: Variable[]; warnings: string[] } {
  const rows = rowCount(variables[0]);
  const unlike = variables.find((variable) => rowCount(variable) !== rows);
  if (unlike)
    throw new Error(
      `'${variables[0].column.name}' has ${rows} rows, but '${unlike.column.name}' has ${rowCount(unlike)}. Choose columns of one length with the option features.`,
    );
  const isDropped = new Uint8Array(rows);
  for (const variable of variables) {
    for (let row = nextGap(variable); row >= 0; row = nextGap(variable, row + 1)) {
      if (!dropIncomplete)
        throw cellError(
          variable.table,
          variable.column,
          row,
          'is a missing value. Fill it in, set the option dropIncomplete, or list the column in the option ignore.',
        );
      isDropped[row] = 1;
    }
  }
  const dropped = dropIncomplete ? isDropped.reduce((total, flag) => total + flag, 0) : 0;
  if (dropped === rows) throw new Error(rows > 0 ? 'every row has a missing value.' : 'the file holds no data.');
  if (dropped === 0) return { kept: variables, warnings: [] };
  const kept = variables.map((variable) => withoutRows(variable, isDropped));
  return { kept, warnings: [`${dropped} of ${rows} rows had a missing value and were left out.`] };
}

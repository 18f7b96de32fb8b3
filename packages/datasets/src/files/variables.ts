// The columns of a table as the variables of a data set: quantities or categories.
import {
  allocate,
  blockOf,
  type Filling,
  fillRows,
  type Label,
  type NDArray,
  requireMemory,
  rowsOfTile,
  sizeOf,
  sumOfSquares,
  type Task,
  zeros,
} from '@bochner/numerics';
import { categoriesOf } from './categories.js';
import { type CellOptions, readColumns } from './columns.js';
import { markMissing } from './missing-codes.js';
import type { Column, Table } from './table.js';

export interface Variable {
  table: Table;
  column: Column;
  /** Numbers, or for categories each row's place among `labels`. NaN is missing. */
  values: Float64Array;
  labels?: Label[];
  /** How many of `values` a row has. */
  size: number;
  /** Set if it is known that nothing is missing. */
  isComplete?: boolean;
  warnings: string[];
}

// Rows are copied in blocks, so that a wide matrix is written while it is still in the cache.
const BLOCK_ROWS = 64;

export function readVariables(
  table: Table,
  columns: readonly Column[],
  isCategorical: (column: Column) => boolean,
  options: CellOptions & { matchCase?: boolean },
): Variable[] {
  const wanted = columns.map((column) => ({
    column,
    as: isCategorical(column) ? ('text' as const) : ('number' as const),
  }));
  return readColumns(table, wanted, options).map((cells, index) => {
    const { column, as } = wanted[index];
    const common = { table, column, size: sizeOf(column.shape ?? []) };
    return as === 'text'
      ? { ...common, ...categoriesOf(table, column, cells, options), warnings: [] }
      : {
          ...common,
          values: cells.values,
          isComplete: cells.isComplete && !options.missing,
          warnings: markMissing(cells.values, column, options),
        };
  });
}

export function rowCount({ values, size }: Variable): number {
  return values.length / size;
}

/** The first row from `from` on that has a missing value, or −1. */
export function nextGap({ values, size, isComplete }: Variable, from = 0): number {
  if (isComplete || (from === 0 && !Number.isNaN(sumOfSquares(values)))) return -1;
  for (let at = from * size; at < values.length; at++) if (Number.isNaN(values[at])) return Math.floor(at / size);
  return -1;
}

export function withoutRows(variable: Variable, isDropped: Uint8Array): Variable {
  const { values, size } = variable;
  const kept = allocate(values.length);
  let count = 0;
  for (let row = 0; row < isDropped.length; row++)
    if (!isDropped[row]) for (let at = row * size; at < (row + 1) * size; at++) kept[count++] = values[at];
  return { ...variable, values: kept.subarray(0, count) };
}

export function labelsOf({ values, labels }: Variable): Label[] {
  const list = new Array<Label>(values.length);
  for (let row = 0; row < values.length; row++) list[row] = labels ? labels[values[row]] : values[row];
  return list;
}

/** The name of each column of `matrixOf`. */
export function namesOf(variables: readonly Variable[]): string[] {
  return variables.flatMap(({ column: { name }, labels, size }) =>
    labels
      ? labels.map((label) => `${name}=${label}`)
      : size > 1
        ? Array.from({ length: size }, (_, at) => `${name}[${at}]`)
        : [name],
  );
}

export const joinTile: Task<Filling & { parts: { values: Float64Array; size: number; categories?: number }[] }> = {
  module: import.meta.url,
  name: 'joinTile',
  run(input, tile) {
    const [{ data, columns: width }, [first, end]] = [input.into, rowsOfTile(input, tile)];
    for (let top = first; top < end; top += BLOCK_ROWS) {
      const bottom = Math.min(end, top + BLOCK_ROWS);
      let left = 0;
      for (const { values, categories, size } of input.parts) {
        if (categories) for (let row = top; row < bottom; row++) data[row * width + left + values[row]] = 1;
        else if (size === 1) for (let row = top; row < bottom; row++) data[row * width + left] = values[row];
        else
          for (let row = top; row < bottom; row++)
            data.set(values.subarray(row * size, (row + 1) * size), row * width + left);
        left += categories ?? size;
      }
    }
  },
};

/** The variables side by side, with a column of zeros and ones for each category. */
export function matrixOf(variables: readonly Variable[]): NDArray {
  const rows = rowCount(variables[0]);
  const parts = variables.map(({ values, labels, size }) => ({ values, size, categories: labels?.length }));
  const width = parts.reduce((total, { categories, size }) => total + (categories ?? size), 0);
  requireMemory(`a table of ${rows} rows by ${width} columns`, rows * width, 'Choose fewer with the option features.');
  const matrix = zeros([rows, width]);
  fillRows(
    joinTile,
    { parts },
    blockOf(matrix),
    parts.map(({ values }) => values),
  );
  return matrix;
}

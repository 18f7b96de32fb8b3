import { allocate, allocateShared, copyInto } from '../arrays/allocate.js';
import type { NDArray } from '../arrays/ndarray.js';
import { tabulate } from '../arrays/vectors.js';

/** A matrix, or a rectangle within one: the entry (i, j) is `data[i * stride + j]`. */
export interface Block {
  data: Float64Array;
  rows: number;
  columns: number;
  stride: number;
}

export function block(rows: number, columns: number, data: Float64Array = allocate(rows * columns)): Block {
  return { data, rows, columns, stride: columns };
}

/** Zeros that every thread can write to, however few. */
export function sharedBlock(rows: number, columns: number): Block {
  return block(rows, columns, allocateShared(rows * columns));
}

export function identity(size: number): Block {
  const matrix = block(size, size);
  for (let i = 0; i < size; i++) matrix.data[i * size + i] = 1;
  return matrix;
}

/** Views an array as a matrix with one row for each index of its first axis. */
export function blockOf({ data, shape }: NDArray): Block {
  return block(shape[0], data.length / shape[0], data);
}

/** The rectangle of at most `rows` × `columns` entries that starts at (top, left). */
export function subBlock(whole: Block, top: number, left: number, rows = Infinity, columns = Infinity): Block {
  return {
    data: whole.data.subarray(top * whole.stride + left),
    rows: Math.min(rows, whole.rows - top),
    columns: Math.min(columns, whole.columns - left),
    stride: whole.stride,
  };
}

/** Rows `first`, `first` + 1, … of a matrix, or of its transpose. */
export function rowsOf(whole: Block, first: number, count: number, transposed = false): Block {
  return transposed ? subBlock(whole, 0, first, Infinity, count) : subBlock(whole, first, 0, count);
}

export function rowOf({ data, stride, columns }: Block, row: number): Float64Array {
  return data.subarray(row * stride, row * stride + columns);
}

/** A copy of one column. */
export function columnOf({ data, rows, stride }: Block, column: number): Float64Array {
  return tabulate(rows, (row) => data[row * stride + column]);
}

export function copyBlock(from: Block, to: Block = block(from.rows, from.columns)): Block {
  if (from.stride === from.columns && to.stride === from.columns)
    copyInto(to.data, from.data.subarray(0, from.rows * from.columns));
  else for (let row = 0; row < from.rows; row++) to.data.set(rowOf(from, row), row * to.stride);
  return to;
}

/** The row and column of the entry with this index in a lower triangle that is counted row by row. */
export function trianglePosition(index: number): [number, number] {
  const row = Math.floor((Math.sqrt(8 * index + 1) - 1) / 2);
  return [row, index - (row * (row + 1)) / 2];
}

// The block in WebAssembly memory that the classical kernels fill.
import { type Block, SimdModule } from '@bochner/numerics';
import type { Span } from '../engine/blocks.js';
import { even } from '../engine/strip.js';
import { binaries } from '../generated/classical.js';

type Name =
  | 'select'
  | 'directSquares'
  | 'addNorms'
  | 'decay'
  | 'matern'
  | 'rationalQuadratic'
  | 'raise'
  | 'scaleBy'
  | 'nextCosines'
  | 'brownian';

export const simd = new SimdModule<Record<Name, (...numbers: number[]) => void>>(binaries);

export interface Scratch {
  values: Block;
  /** Room for `size` numbers for each row, and for each column. */
  ofRows: Float64Array;
  ofColumns: Float64Array;
}

/** Makes a block with stale contents the one that `simd` works on. It is valid until the next call. */
export function selectBlock(rows: number, columns: number, onDiagonal: boolean, size = 1): Scratch {
  const stride = even(columns);
  const [data, ofRows, ofColumns] = simd.scratch(rows * stride, rows * size, stride * size);
  simd.functions.select(data.byteOffset, rows, columns, stride, Number(onDiagonal));
  return { values: { data, rows, columns, stride }, ofRows, ofColumns };
}

/** Copies in a number for each row and each column, from lists by set, and gives their two addresses. */
export function loadTerms(scratch: Scratch, terms: Float64Array[], rows: Span, columns: Span): [number, number] {
  scratch.ofRows.set(terms[rows.set].subarray(rows.first, rows.first + rows.count));
  scratch.ofColumns.set(terms[columns.set].subarray(columns.first, columns.first + columns.count));
  return [scratch.ofRows.byteOffset, scratch.ofColumns.byteOffset];
}

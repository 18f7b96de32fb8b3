import { binaries } from '../generated/product.js';
import { SimdModule } from '../simd.js';
import type { ProductForm } from './backend.js';
import { type Block, rowsOf, subBlock } from './block.js';

const simd = new SimdModule<{
  accumulate(a: number, b: number, c: number, rows: number, columns: number, depth: number, stride: number): void;
}>(binaries);

const PANEL_ROWS = 3;
const PANEL_COLUMNS = 6;
const BAND = 48;
const SIDE = 528;
const DEPTH = 192;

let scratch: Float64Array[] | undefined;

const roundUp = (count: number, unit: number): number => unit * Math.ceil(count / unit);

/**
 * Rearranges the rows or the columns of a block into panels of `width` vectors, depth-major. The last vector stands in
 * for those that the last panel lacks.
 */
function pack({ data, rows, columns, stride }: Block, inColumns: boolean, to: Float64Array, width: number): void {
  const [count, depth, vectorStep, depthStep] = inColumns ? [columns, rows, 1, stride] : [rows, columns, stride, 1];
  // Columns are read a few rows at a time, which then stay in cache.
  const together = inColumns ? 8 : depth;
  for (let start = 0; start < depth; start += together) {
    const length = Math.min(together, depth - start);
    for (let vector = 0; vector < count; vector += 3) {
      const second = vector + 1 < count ? vectorStep : 0;
      const third = vector + 2 < count ? 2 * vectorStep : 0;
      const lane = vector % width;
      let from = vector * vectorStep + start * depthStep;
      let at = (vector - lane) * depth + lane + start * width;
      for (const end = at + length * width; at < end; at += width, from += depthStep) {
        to[at] = data[from];
        to[at + 1] = data[from + second];
        to[at + 2] = data[from + third];
      }
    }
  }
}

function store(c: Block, sums: Float64Array, step: number, { scale, keep }: ProductForm, lowerOffset: number): void {
  const { data, stride, rows, columns } = c;
  for (let i = 0; i < rows; i++) {
    let to = i * stride;
    let from = i * step;
    const end = to + Math.min(columns, lowerOffset + i + 1);
    if (keep === 0) while (to < end) data[to++] = scale * sums[from++];
    else for (; to < end; to++) data[to] = scale * sums[from++] + keep * data[to];
  }
}

function productTile(c: Block, a: Block, b: Block, form: ProductForm, lowerOffset: number): void {
  scratch ??= simd.scratch(BAND * DEPTH, SIDE * DEPTH, SIDE * SIDE);
  const [left, right, sums] = scratch;
  const { transposeA, transposeB } = form;
  const step = roundUp(c.columns, PANEL_COLUMNS);
  const depth = transposeA ? a.rows : a.columns;
  for (let k = 0; k < depth; k += DEPTH) {
    pack(rowsOf(b, k, DEPTH, transposeB), !transposeB, right, PANEL_COLUMNS);
    const part = rowsOf(a, k, DEPTH, !transposeA);
    for (let top = 0; top < c.rows; top += BAND) {
      const rows = roundUp(Math.min(BAND, c.rows - top), PANEL_ROWS);
      // With one pass, every band can use the same few rows.
      const own = sums.subarray(depth <= DEPTH ? 0 : top * step);
      if (k === 0) own.fill(0, 0, rows * step);
      pack(rowsOf(part, top, BAND, transposeA), transposeA, left, PANEL_ROWS);
      const columns = Math.min(step, roundUp(lowerOffset + top + rows, PANEL_COLUMNS));
      const length = Math.min(DEPTH, depth - k);
      simd.functions.accumulate(left.byteOffset, right.byteOffset, own.byteOffset, rows, columns, length, step);
      if (k + DEPTH >= depth) store(rowsOf(c, top, BAND), own, step, form, lowerOffset + top);
    }
  }
}

/** The product in WebAssembly SIMD. With `lowerOnly`, entries above the diagonal are left alone. */
export function portableProduct(c: Block, a: Block, b: Block, form: ProductForm, lowerOnly = false): void {
  for (let top = 0; top < c.rows; top += SIDE) {
    for (let left = 0; left < (lowerOnly ? top + 1 : c.columns); left += SIDE) {
      const rows = rowsOf(a, top, SIDE, form.transposeA);
      const columns = rowsOf(b, left, SIDE, !form.transposeB);
      productTile(subBlock(c, top, left, SIDE, SIDE), rows, columns, form, lowerOnly ? top - left : SIDE);
    }
  }
}

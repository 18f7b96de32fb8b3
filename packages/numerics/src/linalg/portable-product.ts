import { binaries } from '../generated/product.js';
import { SimdModule } from '../simd.js';
import type { ProductForm } from './backend.js';
import { block, type Block, copyBlock, rowsOf, subBlock } from './block.js';

const simd = new SimdModule<{
  pack(
    from: number,
    to: number,
    count: number,
    depth: number,
    vectorStep: number,
    depthStep: number,
    width: number,
  ): void;
  accumulate(a: number, b: number, c: number, rows: number, columns: number, depth: number): void;
}>(binaries);

const PANEL_ROWS = 3;
const PANEL_COLUMNS = 6;
const SIDE = 264;
const DEPTH = 192;

let scratch: Float64Array[] | undefined;

function pack(vectors: Block, inColumns: boolean, staging: Float64Array, to: Float64Array, width: number): void {
  const { rows, columns } = vectors;
  copyBlock(vectors, block(rows, columns, staging));
  if (inColumns) simd.functions.pack(staging.byteOffset, to.byteOffset, columns, rows, 1, columns, width);
  else simd.functions.pack(staging.byteOffset, to.byteOffset, rows, columns, columns, 1, width);
}

function productTile(c: Block, a: Block, b: Block, form: ProductForm, lowerOffset: number): void {
  scratch ??= simd.scratch(SIDE * DEPTH, SIDE * DEPTH, SIDE * DEPTH, SIDE * SIDE);
  const [staging, left, right, sums] = scratch;
  const { scale, keep, transposeA, transposeB } = form;
  const rows = PANEL_ROWS * Math.ceil(c.rows / PANEL_ROWS);
  const columns = PANEL_COLUMNS * Math.ceil(c.columns / PANEL_COLUMNS);
  const depth = transposeA ? a.rows : a.columns;
  sums.fill(0, 0, rows * columns);
  for (let k = 0; k < depth; k += DEPTH) {
    pack(rowsOf(a, k, DEPTH, !transposeA), transposeA, staging, left, PANEL_ROWS);
    pack(rowsOf(b, k, DEPTH, transposeB), !transposeB, staging, right, PANEL_COLUMNS);
    simd.functions.accumulate(
      left.byteOffset,
      right.byteOffset,
      sums.byteOffset,
      rows,
      columns,
      Math.min(DEPTH, depth - k),
    );
  }
  const { data, stride } = c;
  for (let i = 0; i < c.rows; i++) {
    const end = Math.min(c.columns, lowerOffset + i + 1);
    for (let j = 0; j < end; j++) {
      data[i * stride + j] = scale * sums[i * columns + j] + (keep === 0 ? 0 : keep * data[i * stride + j]);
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

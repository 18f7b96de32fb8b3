import { binaries } from '../generated/product.js';
import { SimdModule } from '../simd.js';
import type { ProductForm } from './backend.js';
import { block, type Block, copyBlock, rowOf, rowsOf, subBlock } from './block.js';

const simd = new SimdModule<Record<'transpose' | 'accumulate', (...numbers: number[]) => void>>(binaries);

const TILE_ROWS = 3;
const TILE_COLUMNS = 2;
const BAND = 48;
const SIDE = 528;
// A narrow factor is taken deeper, since long runs are quicker to copy.
const FACTOR_ENTRIES = 80_000;
const MOST_DEPTH = 1024;

let scratch: Float64Array[] | undefined;

const roundUp = (count: number, unit: number): number => unit * Math.ceil(count / unit);

/** Copies a block, or its transpose, to WebAssembly memory in rows of `stride` entries. */
function stage(from: Block, transposed: boolean, data: Float64Array, stride: number): void {
  const { rows, columns } = from;
  if (!transposed) return void copyBlock(from, { data, rows, columns, stride });
  const upright = copyBlock(from, block(rows, columns, scratch![0]));
  simd.functions.transpose(upright.data.byteOffset, data.byteOffset, rows, columns, stride);
}

/** Only the entries up to `lowerOffset` columns right of the diagonal are written. */
function productTile(c: Block, a: Block, b: Block, form: ProductForm, lowerOffset: number): void {
  const { scale, keep, transposeA, transposeB } = form;
  const [factor, band] = [FACTOR_ENTRIES + 2 * SIDE, (BAND + 2) * (MOST_DEPTH + 2)];
  const [, left, right, room] = (scratch ??= simd.scratch(factor, band, factor, SIDE * (SIDE + 8)));
  // Rows that lie end to end are copied at once, which is several times as fast.
  const stride = roundUp(c.columns, TILE_COLUMNS);
  // Rows an odd number of cache lines apart do not evict each other.
  const rightStride = 8 * (Math.ceil(stride / 8) | 1);
  const depth = transposeA ? a.rows : a.columns;
  const together = Math.ceil(depth / Math.ceil(depth / Math.min(MOST_DEPTH, Math.floor(FACTOR_ENTRIES / rightStride))));
  for (let k = 0; k < depth; k += together) {
    const length = Math.min(together, depth - k);
    const leftStride = length + Number(transposeA);
    const part = rowsOf(a, k, length, !transposeA);
    stage(rowsOf(b, k, length, transposeB), transposeB, right, rightStride);
    for (let top = 0; top < c.rows; top += BAND) {
      const target = rowsOf(c, top, BAND);
      // With one pass, every band can use the same few rows.
      const sums = { ...target, data: room.subarray(length === depth ? 0 : top * stride), stride };
      if (k === 0 && keep !== 0) copyBlock(target, sums);
      stage(rowsOf(part, top, BAND, transposeA), transposeA, left, leftStride);
      simd.functions.accumulate(
        left.byteOffset,
        leftStride,
        right.byteOffset,
        rightStride,
        sums.data.byteOffset,
        stride,
        roundUp(target.rows, TILE_ROWS),
        roundUp(Math.min(c.columns, lowerOffset + top + BAND), TILE_COLUMNS),
        length,
        scale,
        k === 0 ? keep : 1,
      );
      if (k + length < depth) continue;
      if (lowerOffset + top >= c.columns) copyBlock(sums, target);
      else
        for (let row = 0; row < target.rows; row++)
          target.data.set(rowOf(sums, row).subarray(0, lowerOffset + top + row + 1), row * c.stride);
    }
  }
}

/** The product in WebAssembly SIMD. With `lowerOnly`, entries above the diagonal are left alone. */
export function portableProduct(c: Block, a: Block, b: Block, form: ProductForm, lowerOnly = false): void {
  // Fewer rows of a transposed factor can be taken whole.
  const takesWholeRows = form.transposeB && !lowerOnly && b.stride === b.columns && b.columns <= MOST_DEPTH;
  const width = takesWholeRows ? Math.min(SIDE, BAND * Math.floor((FACTOR_ENTRIES / b.columns - 8) / BAND)) : SIDE;
  for (let top = 0; top < c.rows; top += SIDE) {
    for (let left = 0; left < (lowerOnly ? top + 1 : c.columns); left += width) {
      const rows = rowsOf(a, top, SIDE, form.transposeA);
      const columns = rowsOf(b, left, width, !form.transposeB);
      productTile(subBlock(c, top, left, SIDE, width), rows, columns, form, lowerOnly ? top - left : SIDE);
    }
  }
}

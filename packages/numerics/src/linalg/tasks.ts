// The tiles into which large products are divided.
import { checkpoint } from '../interrupt.js';
import type { Task } from '../threads/parallel.js';
import { backend, type ProductForm } from './backend.js';
import { type Block, rowsOf, subBlock, trianglePosition } from './block.js';

const DEPTH_PER_CHECKPOINT = 4096;

export interface TiledProduct {
  c: Block;
  a: Block;
  /** Left out for the lower triangle of a aᵀ. */
  b?: Block;
  form: ProductForm;
  height: number;
  width: number;
}

// OpenBLAS does not copy the factors of a product this small, which for a few columns takes longer than the arithmetic.
const UNPACKED_MULTIPLICATIONS = 1e6;
const FEW_COLUMNS = 16;

/** c ← a b on this thread. */
export function product(c: Block, a: Block, b: Block, form: ProductForm): void {
  const isThin = c.columns > 1 && Math.min(c.columns, a.columns) <= FEW_COLUMNS && !form.transposeA;
  const height = Math.max(4, 4 * Math.floor(UNPACKED_MULTIPLICATIONS / (4 * c.columns * a.columns)));
  if (!isThin || backend().name === 'portable' || height >= c.rows) return backend().product(c, a, b, form);
  for (let top = 0; top < c.rows; top += height)
    backend().product(rowsOf(c, top, height), rowsOf(a, top, height), b, form);
}

export const productTask: Task<TiledProduct> = {
  module: import.meta.url,
  name: 'productTask',
  run({ c, a, b, form, height, width }, tile) {
    const across = Math.ceil(c.columns / width);
    const [row, column] = b ? [Math.floor(tile / across), tile % across] : trianglePosition(tile);
    const target = subBlock(c, row * height, column * width, height, width);
    const left = rowsOf(a, row * height, height, form.transposeA);
    const right = rowsOf(b ?? a, column * width, width, !form.transposeB);
    for (let k = 0; k < (form.transposeA ? a.rows : a.columns); k += DEPTH_PER_CHECKPOINT) {
      checkpoint();
      const part = rowsOf(left, k, DEPTH_PER_CHECKPOINT, !form.transposeA);
      const partForm = k === 0 ? form : { ...form, keep: 1 };
      if (!b && row === column) backend().rankUpdate(target, part, partForm);
      else product(target, part, rowsOf(right, k, DEPTH_PER_CHECKPOINT, form.transposeB), partForm);
    }
  },
};

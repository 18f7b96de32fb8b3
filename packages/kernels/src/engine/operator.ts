// Products with a kernel matrix that is never whole. Blocks of one triangle are kept as far as memory goes, and the
// rest are computed again for each product.
import {
  addScaled,
  allocateShared,
  type Block,
  block,
  type Examples,
  multiply,
  place,
  rowsOf,
  runTiles,
  share,
  sharedBlock,
  type Task,
  threadCount,
} from '@bochner/numerics';
import type { Prepared } from './blocks.js';
import type { KernelDescription } from './description.js';
import { completeDiagonalBlock, prepareFinite } from './gram.js';
import { fill } from './types.js';

// A block stays in cache between its two products.
const SIDE = 248;
const NS_PER_KEPT_ENTRY = 1;

interface Product {
  prepared: Prepared;
  /** The blocks of the first rows of blocks, end to end. */
  kept: Float64Array[];
  isFilled: boolean;
  vectors: Block;
  /** A block adds to the rows of others, so each tile has a sum of its own. */
  sums: Block[];
}

export const operatorTask: Task<Product> = {
  module: import.meta.url,
  name: 'operatorTask',
  run({ prepared, kept, isFilled, vectors, sums }, tile) {
    const span = (first: number) => ({ set: 0, first, count: Math.min(SIDE, vectors.rows - first) });
    for (let row = tile; row * SIDE < vectors.rows; row += sums.length) {
      for (let column = 0; column <= row; column++) {
        const [rows, columns] = [span(row * SIDE), span(column * SIDE)];
        let values = kept[row] && block(rows.count, columns.count, kept[row].subarray(column * SIDE ** 2));
        if (!values || !isFilled) {
          const [fresh] = fill(prepared, rows, columns, row === column);
          if (row === column) completeDiagonalBlock(fresh, prepared.diagonals[0][0].subarray(rows.first));
          values = values ? place(fresh, values) : fresh;
        }
        const [down, across] = [rows.first, columns.first];
        multiply(values, rowsOf(vectors, across, SIDE), { into: rowsOf(sums[tile], down, SIDE), keep: 1 });
        if (row > column)
          multiply(values, rowsOf(vectors, down, SIDE), {
            into: rowsOf(sums[tile], across, SIDE),
            keep: 1,
            transposeA: true,
          });
      }
    }
  },
};

/** A function that multiplies columns by the kernel among `x`, and keeps at most `bytes` of that. */
export function kernelOperator(description: KernelDescription, x: Examples, bytes: number): (vectors: Block) => Block {
  const prepared = prepareFinite('gpRegression', description, [x]);
  const [size] = x.shape;
  const kept: Float64Array[] = [];
  for (let row = 1; (row - 1) * SIDE < size && 4 * row * (row + 1) * SIDE ** 2 <= bytes; row++)
    kept.push(allocateShared(row * SIDE ** 2));
  let isFilled = false;
  return (vectors) => {
    const tiles = Math.min(threadCount(), Math.ceil(size / SIDE));
    const sums = Array.from({ length: tiles }, () => sharedBlock(size, vectors.columns));
    const nanoseconds = prepared.onCallingThread
      ? 0
      : (size ** 2 / 2) * (isFilled ? NS_PER_KEPT_ENTRY : prepared.nanosecondsPerEntry);
    const input = { prepared, kept, isFilled, vectors: { ...vectors, data: share(vectors.data) }, sums };
    runTiles(operatorTask, input, { label: 'Kernel product', tiles, nanoseconds });
    isFilled = true;
    for (const other of sums.slice(1)) addScaled(sums[0].data, 1, other.data);
    return sums[0];
  };
}

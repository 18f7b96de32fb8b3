import { share } from '../arrays/allocate.js';
import { rangeOfTile, repeatedTiles, type Task } from '../threads/parallel.js';
import { type Block, rowsOf } from './block.js';
import { multiply, productNanoseconds } from './operations.js';

interface Target {
  into: Block;
  scale: number;
  keep: number;
}

export const repeatedProductTask: Task<Target & { a: Block; b: Block; tiles: number }> = {
  module: import.meta.url,
  name: 'repeatedProductTask',
  run({ a, b, into, scale, keep, tiles }, tile) {
    const [first, count] = rangeOfTile(a.rows, tiles, tile);
    multiply(rowsOf(a, first, count), b, { into: rowsOf(into, first, count), scale, keep });
  },
};

/** A function that does into ← scale · a b + keep · into, for a fixed `a` and whatever `b` holds by then. */
export function repeatedProduct(a: Block, b: Block, target: Target): () => void {
  return repeatedTiles(
    repeatedProductTask,
    { a: { ...a, data: share(a.data) }, b, ...target },
    {
      label: 'Linear algebra',
      length: a.rows,
      nanoseconds: productNanoseconds(target.into, a.columns),
      changing: [b.data, target.into.data],
    },
  );
}

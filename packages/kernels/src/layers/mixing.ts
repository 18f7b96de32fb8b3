import { backend, block, type Block, multiply } from '@bochner/numerics';
import type { Pass } from '../network/pass.js';

const PLAIN = { scale: 1, keep: 0, transposeA: false, transposeB: false };
const BY_TRANSPOSE = { ...PLAIN, transposeB: true };
const LARGEST_UNCHECKED = 2 ** 20;

/** Straight by the back end, since most are so small that checking them would take as long. */
function product(into: Block, a: Block, b: Block, form: typeof PLAIN): void {
  if (into.rows * into.columns * a.columns < LARGEST_UNCHECKED) backend().product(into, a, b, form);
  else multiply(a, b, { ...form, into });
}

/** K ← L K Rᵀ for both kernels, where the two inputs' positions are mixed by the matrices L and R. */
export function mixPositions({ strip, spare }: Pass, [left, right]: Block[]): void {
  const half = block(strip.rows, strip.columns, spare);
  for (const entries of strip.blocks) {
    product(half, left, entries, PLAIN);
    product(entries, half, right, BY_TRANSPOSE);
  }
}

import { block, type Block, multiply } from '@bochner/numerics';
import type { Pass } from '../network/pass.js';

/** K ← L K Rᵀ for both kernels, where the two inputs' positions are mixed by the matrices L and R. */
export function mixPositions({ strip, spare }: Pass, [left, right]: Block[]): void {
  const half = block(strip.rows, strip.columns, spare);
  for (const entries of strip.blocks)
    multiply(multiply(left, entries, { into: half }), right, { into: entries, transposeB: true });
}

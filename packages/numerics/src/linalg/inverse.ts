import { block, type Block, identity, subBlock } from './block.js';
import { mirrorLower, multiply } from './operations.js';
import { solveTriangular } from './triangular.js';

const NARROWEST_PANEL = 96;
const MOST_PANELS = 6;

/** scale · (L Lᵀ)⁻¹, for the lower triangle L. Going by panels passes over the zeros of L⁻¹, which are most of the work. */
export function inverseFromFactor(lower: Block, scale = 1): Block {
  const size = lower.rows;
  const width = Math.max(NARROWEST_PANEL, 8 * Math.ceil(size / MOST_PANELS / 8));
  const [root, inverse] = [identity(size), block(size, size)];
  for (let first = 0; first < size; first += width) {
    const panel = solveTriangular(subBlock(lower, first, first), subBlock(root, first, first, Infinity, width));
    const end = first + panel.columns;
    const into = subBlock(inverse, first, 0, width, end);
    multiply(panel, subBlock(root, first, 0, Infinity, end), { into, scale, transposeA: true });
  }
  mirrorLower(inverse);
  return inverse;
}

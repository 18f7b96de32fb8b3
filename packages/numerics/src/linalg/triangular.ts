// Cholesky factors and triangular solves: checked, divided among threads when large, and interruptible.
import { isWorthThreads, rangeOfTile, runTiles, type Task, threadCount } from '../threads/parallel.js';
import { backend, type SolveForm } from './backend.js';
import { type Block, rowsOf } from './block.js';
import { choleskyByHalves, type Halving, solveByHalves } from './blocked.js';
import { productNanoseconds, rankUpdate, reachable, requireFit, tiledProduct } from './operations.js';
import { smallCholesky } from './portable.js';

const FEWEST_VECTORS = 32;
const MOST_VECTORS = 1024;
// Up to this size a call into the library takes longer than the work.
const LARGEST_BY_LOOP = 12;

// A library's products are quicker than its solves, even for one vector.
const solving: Halving = {
  smallest: 64,
  large: { product: tiledProduct, rankUpdate },
  small: {
    cholesky: (a) => (a.rows <= LARGEST_BY_LOOP ? smallCholesky(a) : backend().cholesky(a)),
    solveTriangular: (lower, b, form) => backend().solveTriangular(lower, b, form),
  },
};
const factoring: Halving = { ...solving, smallest: 384 };

export const solveTask: Task<{ lower: Block; b: Block; form: SolveForm; tiles: number }> = {
  module: import.meta.url,
  name: 'solveTask',
  run({ lower, b, form, tiles }, tile) {
    const inColumns = form.side === 'left';
    const [first, count] = rangeOfTile(inColumns ? b.columns : b.rows, tiles, tile);
    if (count > 0) solveByHalves(solving, lower, rowsOf(b, first, count, inColumns), form);
  },
};

/** Many vectors are divided among the threads once. For a few, each large product is divided. */
function solve(lower: Block, b: Block, form: SolveForm): void {
  const count = form.side === 'left' ? b.columns : b.rows;
  const nanoseconds = productNanoseconds(b, lower.rows) / 2;
  if (!isWorthThreads(nanoseconds) || count < FEWEST_VECTORS * threadCount())
    return solveByHalves(solving, lower, b, form);
  const tiles = threadCount() * Math.ceil(count / threadCount() / MOST_VECTORS);
  const workload = { label: 'Linear algebra', nanoseconds, tiles };
  reachable([b, lower], workload, ([b, lower]) => runTiles(solveTask, { lower, b, form, tiles }, workload));
}

/** b ← L⁻¹ b in place, for the lower triangle L. `side: 'right'` gives b L⁻¹, and `transpose` puts Lᵀ for L. */
export function solveTriangular(
  lower: Block,
  b: Block,
  { side = 'left', transpose = false }: Partial<SolveForm> = {},
): Block {
  requireFit(lower.rows === lower.columns && lower.rows === (side === 'left' ? b.rows : b.columns), lower, b);
  if (b.rows * b.columns > 0) solve(lower, b, { side, transpose });
  return b;
}

/** Overwrites the lower triangle of `a` with L, where L Lᵀ = a. False if `a` is not positive definite. */
export function cholesky(a: Block): boolean {
  requireFit(a.rows === a.columns, a);
  return a.rows === 0 || choleskyByHalves(factoring, a, solve);
}

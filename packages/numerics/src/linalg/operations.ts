// Products as the other packages call it: checked, divided among threads when large, and interruptible.
import { platform } from '#platform';
import { isShared } from '../arrays/allocate.js';
import { isWorthThreads, runTiles, type Workload, WORTH_WAKING_NS } from '../threads/parallel.js';
import { backend, type ProductForm, type Update } from './backend.js';
import { block, type Block, copyBlock, sharedBlock } from './block.js';
import { mirrorBy, transpose as transposeBlock } from './transpose.js';
import { product, productTask, type TiledProduct } from './tasks.js';

const NS_PER_MULTIPLICATION = 0.03;
const NS_PER_ENTRY_READ = 0.3;
const LARGEST_TILE = 512;
const SHALLOW = 16;
const SHALLOW_ON_ONE_THREAD = 2 ** 24;
const LONGEST_ROW = 16384;
const LABEL = 'Linear algebra';

export function requireFit(holds: boolean, ...blocks: Block[]): void {
  // A native routine would write past the end of a block that is too short.
  if (holds && blocks.every(({ data, rows, columns, stride }) => data.length >= (rows - 1) * stride + columns)) return;
  throw new RangeError(
    `Matrices of sizes ${blocks.map(({ rows, columns }) => `${rows} × ${columns}`).join(', ')} do not fit together.`,
  );
}

/** Runs `work` on blocks that workers can reach, and brings the first back if it had to be copied. */
export function reachable(blocks: Block[], { nanoseconds }: Workload, work: (blocks: Block[]) => void): void {
  if (!isWorthThreads(nanoseconds)) return work(blocks);
  const shared = blocks.map((own) => (isShared(own.data) ? own : copyBlock(own, sharedBlock(own.rows, own.columns))));
  work(shared);
  if (shared[0] !== blocks[0]) copyBlock(shared[0], blocks[0]);
}

function tileLength(length: number, parts: number): number {
  return 8 * Math.ceil(length / Math.max(parts, Math.ceil(length / LARGEST_TILE)) / 8);
}

export function productNanoseconds({ rows, columns }: Block, depth: number): number {
  return depth * (rows * columns * NS_PER_MULTIPLICATION + (rows + columns) * NS_PER_ENTRY_READ);
}

export function tiledProduct(c: Block, a: Block, b: Block | undefined, form: ProductForm): void {
  const depth = form.transposeA ? a.rows : a.columns;
  if (b && productNanoseconds(c, depth) < WORTH_WAKING_NS) return product(c, a, b, form);
  // A shallow product is bound by writing its result. That is quickest along whole rows, and threads add little.
  const inRows = b && depth <= SHALLOW && c.rows >= 8;
  const nanoseconds = inRows && c.rows * c.columns < SHALLOW_ON_ONE_THREAD ? 0 : productNanoseconds(c, depth);
  const parts = isWorthThreads(nanoseconds) ? platform.threads() : 1;
  const height = tileLength(c.rows, inRows || c.rows >= c.columns ? parts : 1);
  const width = !b
    ? height
    : inRows
      ? Math.min(c.columns, LONGEST_ROW)
      : tileLength(c.columns, c.rows < c.columns ? parts : 1);
  const down = Math.ceil(c.rows / height);
  const workload = {
    label: LABEL,
    nanoseconds,
    tiles: b ? down * Math.ceil(c.columns / width) : (down * (down + 1)) / 2,
  };
  reachable(b ? [c, a, b] : [c, a], workload, ([c, a, b]) => {
    runTiles<TiledProduct>(productTask, { c, a, b, form, height, width }, workload);
  });
}

/** into ← scale · a b + keep · into. By default `into` is new, `scale` is 1 and `keep` is 0. */
export function multiply(a: Block, b: Block, options: Partial<ProductForm> & { into?: Block } = {}): Block {
  const { scale = 1, keep = 0, transposeA = false, transposeB = false } = options;
  const [rows, depth] = transposeA ? [a.columns, a.rows] : [a.rows, a.columns];
  const [depthOfB, columns] = transposeB ? [b.columns, b.rows] : [b.rows, b.columns];
  const into = options.into ?? block(rows, columns);
  requireFit(depth > 0 && depth === depthOfB && into.rows === rows && into.columns === columns, a, b, into);
  if (rows * columns > 0) tiledProduct(into, a, b, { scale, keep, transposeA, transposeB });
  return into;
}

/** to ← from, or its transpose. JavaScript copies to shared memory a word at a time, so this asks the back end first. */
export function place(from: Block, to: Block, { transposed = false } = {}): Block {
  requireFit(
    to.rows === (transposed ? from.columns : from.rows) && to.rows * to.columns === from.rows * from.columns,
    from,
    to,
  );
  (backend().copy ?? (transposed ? transposeBlock : copyBlock))(from, to, transposed);
  return to;
}

/** Copies the lower triangle of a square matrix over its upper one. */
export function mirrorLower(square: Block): void {
  mirrorBy(square, (from, to) => place(from, to, { transposed: true }));
}

export function rankUpdate(c: Block, a: Block, form: Update): void {
  tiledProduct(c, a, undefined, { ...form, transposeB: !form.transposeA });
}

/** into ← scale · a aᵀ + keep · into, exactly symmetric. With `transposeA` it is aᵀ a. */
export function multiplyByTranspose(a: Block, options: Partial<Update> & { into?: Block } = {}): Block {
  const { scale = 1, keep = 0, transposeA = false } = options;
  const size = transposeA ? a.columns : a.rows;
  const into = options.into ?? block(size, size);
  requireFit(a.rows * a.columns > 0 && into.rows === size && into.columns === size, a, into);
  rankUpdate(into, a, { scale, keep, transposeA });
  mirrorLower(into);
  return into;
}

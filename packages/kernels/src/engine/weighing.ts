// Weighted sums of the entries of kernel matrices, which are never whole.
import {
  allocateShared,
  block,
  type Block,
  type Examples,
  place,
  runTiles,
  share,
  subBlock,
  type Task,
} from '@bochner/numerics';
import type { Prepared } from './blocks.js';
import type { KernelDescription } from './description.js';
import { prepareFinite } from './gram.js';
import { spansOf, type Tiling, tilingOf } from './tiling.js';
import { fill } from './types.js';

// Each prepared kernel may hold a copy of the inputs.
const MOST_AT_ONCE = 8;

let room = new Float64Array(0);

/** Σ weights · (values − base), or only below the diagonal. The differences come first, since the two sums would cancel. */
function weigh(weights: Block, values: Block, base: Block, lowerOnly: boolean): number {
  const [w, v, b] = [weights.data, values.data, base.data];
  let total = 0;
  for (let i = 0; i < values.rows; i++) {
    const [atW, atV, atB] = [i * weights.stride, i * values.stride, i * base.stride];
    let own = 0;
    for (let j = 0, end = lowerOnly ? i : values.columns; j < end; j++) own += w[atW + j] * (v[atV + j] - b[atB + j]);
    total += own;
  }
  return total;
}

export const weighingTask: Task<{ kernels: Prepared[]; tiling: Tiling; weights: Block; sums: Float64Array }> = {
  module: import.meta.url,
  name: 'weighingTask',
  run({ kernels, tiling, weights, sums }, tile) {
    const { rows, columns, onDiagonal } = spansOf(tiling, tile);
    const own = subBlock(weights, rows.first, columns.first, rows.count, columns.count);
    if (room.length < rows.count * columns.count) room = new Float64Array(rows.count * columns.count);
    const base = block(rows.count, columns.count, room.fill(0, 0, rows.count * columns.count));
    kernels.forEach((prepared, index) => {
      const [values] = fill(prepared, rows, columns, onDiagonal);
      let total = 2 * weigh(own, values, base, onDiagonal);
      const [[diagonal]] = prepared.diagonals;
      for (let i = rows.first; onDiagonal && i < rows.first + rows.count; i++)
        total +=
          weights.data[i * (weights.stride + 1)] * (diagonal[i] - (index > 0 ? kernels[0].diagonals[0][0][i] : 0));
      sums[tile * kernels.length + index] = total;
      if (index === 0) place(values, base);
    });
  },
};

/** For symmetric weights: Σ weights · K for the kernel `base` among `x`, and by how much it is more for each of `others`. */
export function weighKernels(
  base: KernelDescription,
  others: KernelDescription[],
  x: Examples,
  given: Block,
): { ofBase: number; changes: number[] } {
  const own = prepareFinite('gpRegression', base, [x]);
  const tiling = tilingOf(own);
  const weights = tiling.nanoseconds > 0 ? { ...given, data: share(given.data) } : given;
  const result = { ofBase: 0, changes: [] as number[] };
  for (let first = 0; first === 0 || first < others.length; first += MOST_AT_ONCE) {
    const part = others.slice(first, first + MOST_AT_ONCE).map((other) => prepareFinite('gpRegression', other, [x]));
    const kernels = [own, ...part];
    const length = tiling.tiles * kernels.length;
    const sums = tiling.nanoseconds > 0 ? allocateShared(length) : new Float64Array(length);
    const workload = { label: 'Gradient', tiles: tiling.tiles, nanoseconds: kernels.length * tiling.nanoseconds };
    runTiles(weighingTask, { kernels, tiling, weights, sums }, workload);
    const totals = kernels.map(() => 0);
    sums.forEach((value, at) => (totals[at % kernels.length] += value));
    result.ofBase = totals[0];
    result.changes.push(...totals.slice(1));
  }
  return result;
}

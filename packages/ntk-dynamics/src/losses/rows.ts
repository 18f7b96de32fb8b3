import { allocateShared, type Block, rowOf, runTiles, type Task } from '@bochner/numerics';
import { LOSSES, type LossName } from './index.js';
import type { Loss } from './loss.js';

const ENTRIES_PER_TILE = 200_000;

interface Rows {
  /** Only a loss with a name can reach the workers. */
  loss: LossName | Loss;
  outputs: Block;
  targets: Block;
  perTile: number;
  sums: Float64Array;
}

export const lossRowsTask: Task<Rows> = {
  module: import.meta.url,
  name: 'lossRowsTask',
  run({ loss, outputs, targets, perTile, sums }, tile) {
    const { evaluate } = typeof loss === 'string' ? LOSSES[loss] : loss;
    for (let row = tile * perTile; row < Math.min(outputs.rows, (tile + 1) * perTile); row++)
      sums[row] = evaluate(rowOf(outputs, row), targets);
  },
};

/** `weight` times the summed loss of each row, which holds the outputs for all the targets. */
export function lossesOfRows(loss: Loss, outputs: Block, targets: Block, weight: number): Float64Array {
  const name = (Object.keys(LOSSES) as LossName[]).find((key) => LOSSES[key] === loss);
  const perTile = Math.ceil(ENTRIES_PER_TILE / outputs.columns);
  const sums = allocateShared(outputs.rows);
  runTiles(
    lossRowsTask,
    { loss: name ?? loss, outputs, targets, perTile, sums },
    { label: 'Losses', tiles: Math.ceil(outputs.rows / perTile), nanoseconds: name ? 5 * outputs.data.length : 0 },
  );
  return sums.map((value) => weight * value);
}

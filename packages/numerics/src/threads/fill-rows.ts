// Shares out the rows of a new matrix among threads. Touching new memory takes longer than the little that is done to it.
import { isShared } from '../arrays/allocate.js';
import type { Block } from '../linalg/block.js';
import { runTiles, type Task } from './parallel.js';

export interface Filling {
  into: Block;
  rowsPerTile: number;
}

const TILE_VALUES = 2 ** 16;
const NS_PER_VALUE = 1.5;

export function rowsOfTile({ into, rowsPerTile }: Filling, tile: number): [first: number, end: number] {
  return [tile * rowsPerTile, Math.min(into.rows, (tile + 1) * rowsPerTile)];
}

/** `sources` are the long arrays in `input`. Unless threads share them, one thread does all. */
export function fillRows<Input>(
  task: Task<Input & Filling>,
  input: Input,
  into: Block,
  sources: ArrayBufferView[],
): void {
  const rowsPerTile = Math.ceil(TILE_VALUES / (into.columns || 1));
  if (into.rows <= rowsPerTile) return task.run({ ...input, into, rowsPerTile }, 0);
  const nanoseconds = [into.data, ...sources].every(isShared) ? NS_PER_VALUE * into.data.length : 0;
  runTiles(
    task,
    { ...input, into, rowsPerTile },
    { label: 'Copying', tiles: Math.ceil(into.rows / rowsPerTile), nanoseconds },
  );
}

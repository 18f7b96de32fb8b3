// Shares out the rows of a new matrix among threads. Touching new memory takes longer than the little that is done to it.
import { type Block, runTiles, type Task } from '@bochner/numerics';

export interface Filling {
  into: Block;
  rowsPerTile: number;
}

const TILE_VALUES = 2 ** 16;
const NS_PER_VALUE = 2;

export function rowsOfTile({ into, rowsPerTile }: Filling, tile: number): [first: number, end: number] {
  return [tile * rowsPerTile, Math.min(into.rows, (tile + 1) * rowsPerTile)];
}

/** `sources` are the long arrays in `input`. Unless threads share them, one thread does all. */
export function fillRows<Input>(task: Task<Input & Filling>, input: Input, into: Block, sources: Float64Array[]): void {
  const rowsPerTile = Math.ceil(TILE_VALUES / (into.columns || 1));
  const isShared = [into.data, ...sources].every(({ buffer }) => !(buffer instanceof ArrayBuffer));
  const nanoseconds = isShared ? NS_PER_VALUE * into.data.length : 0;
  runTiles(
    task,
    { ...input, into, rowsPerTile },
    { label: 'Copying', tiles: Math.ceil(into.rows / rowsPerTile), nanoseconds },
  );
}

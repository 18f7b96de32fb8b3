// `pickRows` for the large copies of a split, which threads share.
import { type NDArray, runTiles, type Task, zeros } from '@bochner/numerics';

const TILE_VALUES = 2 ** 17;
const NS_PER_VALUE = 1.5;

function copy(
  from: Float64Array,
  to: Float64Array,
  size: number,
  indices: Int32Array,
  first: number,
  end: number,
): void {
  for (let row = first, at = first * size; row < end; row++) {
    let source = indices[row] * size;
    const last = source + size;
    for (; source + 3 < last; source += 4, at += 4) {
      to[at] = from[source];
      to[at + 1] = from[source + 1];
      to[at + 2] = from[source + 2];
      to[at + 3] = from[source + 3];
    }
    while (source < last) to[at++] = from[source++];
  }
}

export const gatherTile: Task<{
  from: Float64Array;
  to: Float64Array;
  size: number;
  indices: Int32Array;
  rows: number;
}> = {
  module: import.meta.url,
  name: 'gatherTile',
  run: ({ from, to, size, indices, rows }, tile) =>
    copy(from, to, size, indices, tile * rows, Math.min(indices.length, (tile + 1) * rows)),
};

/** The entries at these indices of the first axis. */
export function gatherRows({ data: from, shape }: NDArray, indices: Int32Array): NDArray {
  const size = from.length / shape[0];
  const picked = zeros([indices.length, ...shape.slice(1)]);
  const rows = Math.ceil(TILE_VALUES / Math.max(1, size));
  const isShared = [from, picked.data].every(({ buffer }) => !(buffer instanceof ArrayBuffer));
  const nanoseconds = isShared ? NS_PER_VALUE * picked.data.length : 0;
  const workload = { label: 'Copying rows', tiles: Math.ceil(indices.length / rows), nanoseconds };
  runTiles(gatherTile, { from, to: picked.data, size, indices, rows }, workload);
  return picked;
}

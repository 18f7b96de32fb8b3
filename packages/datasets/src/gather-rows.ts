// `pickRows` for the large copies of a split, which threads share.
import { blockOf, type NDArray, type Task, zeros } from '@bochner/numerics';
import { fillRows, type Filling, rowsOfTile } from './fill-rows.js';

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

export const gatherTile: Task<Filling & { from: Float64Array; size: number; indices: Int32Array }> = {
  module: import.meta.url,
  name: 'gatherTile',
  run: (input, tile) => copy(input.from, input.into.data, input.size, input.indices, ...rowsOfTile(input, tile)),
};

/** The entries at these indices of the first axis. */
export function gatherRows({ data: from, shape }: NDArray, indices: Int32Array): NDArray {
  const size = from.length / shape[0];
  const picked = zeros([indices.length, ...shape.slice(1)]);
  fillRows(gatherTile, { from, size, indices }, blockOf(picked), [from]);
  return picked;
}

import { blockOf } from '../linalg/block.js';
import { fillRows, type Filling, rowsOfTile } from '../threads/fill-rows.js';
import type { Task } from '../threads/parallel.js';
import { copyInto, zeros } from './allocate.js';
import type { NDArray } from './ndarray.js';

// From this many values in a row on, a call moves them sooner than a loop.
const LONG_RUN = 192;

function copyRun(from: Float64Array, source: number, to: Float64Array, at: number, count: number): void {
  const end = source + count;
  if (count >= LONG_RUN) return void copyInto(to, from.subarray(source, end), at);
  for (; source + 3 < end; source += 4, at += 4) {
    to[at] = from[source];
    to[at + 1] = from[source + 1];
    to[at + 2] = from[source + 2];
    to[at + 3] = from[source + 3];
  }
  while (source < end) to[at++] = from[source++];
}

export const pickTile: Task<Filling & { from: Float64Array; indices: Int32Array }> = {
  module: import.meta.url,
  name: 'pickTile',
  run(input, tile) {
    const [{ from, indices }, { data, columns }, [first, end]] = [input, input.into, rowsOfTile(input, tile)];
    for (let row = first, next = first + 1; row < end; row = next++) {
      while (next < end && indices[next] === indices[next - 1] + 1) next++;
      copyRun(from, indices[row] * columns, data, row * columns, (next - row) * columns);
    }
  },
};

/** The entries at these indices of the first axis. */
export function pickRows({ data: from, shape }: NDArray, given: ArrayLike<number>): NDArray {
  const indices = given instanceof Int32Array ? given : new Int32Array(given);
  const picked = zeros([indices.length, ...shape.slice(1)]);
  if (picked.data.length > 0) fillRows(pickTile, { from, indices }, blockOf(picked), [from]);
  return picked;
}

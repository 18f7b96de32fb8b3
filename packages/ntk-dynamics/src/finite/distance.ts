import {
  allocateShared,
  copyOf,
  longSquaredDistance,
  rangeOfTile,
  repeatedTiles,
  sum,
  type Task,
} from '@bochner/numerics';

const NS_PER_ENTRY = 0.7;
const MOST_TILES = 256;

export const distanceTask: Task<{
  moving: Float64Array[];
  origins: Float64Array[];
  squares: Float64Array;
  tiles: number;
}> = {
  module: import.meta.url,
  name: 'distanceTask',
  run({ moving, origins, squares, tiles }, tile) {
    squares[tile] = moving.reduce((total, values, index) => {
      const [first, count] = rangeOfTile(values.length, tiles, tile);
      return total + longSquaredDistance(values.subarray(first, first + count), origins[index].subarray(first));
    }, 0);
  },
};

/** A function that tells how far these vectors have moved from where they are now. */
export function distanceFromNow(moving: Float64Array[]): () => number {
  const squares = allocateShared(MOST_TILES);
  const entries = moving.reduce((total, { length }) => total + length, 0);
  const measure = repeatedTiles(
    distanceTask,
    { moving, origins: moving.map(copyOf), squares },
    { label: 'Network', length: MOST_TILES, nanoseconds: entries * NS_PER_ENTRY, changing: moving },
  );
  return () => {
    measure();
    return Math.sqrt(sum(squares));
  };
}

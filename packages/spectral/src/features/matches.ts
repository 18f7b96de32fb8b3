// Counts the pairs of templates that lie within a tolerance in every coordinate, 32 pairs at a time.
// Sorted by their first sample, the candidates of a template are one stretch. Within a block of templates, those whose
// k-th sample is near a given value are the difference of two bit sets, each of the templates below some rank.
import { allocateShared, argsort, runTiles, sum, type Task } from '@bochner/numerics';

interface Ranked {
  /** The rank of each sample. */
  ranks: Int32Array;
  /** For each rank, the lowest rank that is near it, and the one after the highest. */
  near: Int32Array;
  /** Where the templates start, in the order of their first samples. */
  starts: Int32Array;
  /** For each place in `starts`, the first place whose first sample is near its own. */
  firstNear: Int32Array;
}

interface Counting extends Ranked {
  order: number;
  /** The 32-bit words in a block's bit set. */
  words: number;
  blocksPerTile: number;
  shorter: Float64Array;
  longer: Float64Array;
}

const MOST_TILES = 256;

function rankSamples(values: Float64Array, order: number, tolerance: number): Ranked {
  const { length } = values;
  const sorted = argsort(values);
  const [ranks, near] = [new Int32Array(length), new Int32Array(2 * length)];
  const [starts, firstNear] = [new Int32Array(length - order), new Int32Array(length - order)];
  for (let rank = 0, low = 0, high = 0, place = 0, first = 0; rank < length; rank++) {
    const start = sorted[rank];
    const value = values[start];
    ranks[start] = rank;
    while (value - values[sorted[low]] > tolerance) if (sorted[low++] < starts.length) first++;
    while (high < length && values[sorted[high]] - value <= tolerance) high++;
    near[2 * rank] = low;
    near[2 * rank + 1] = high;
    if (start >= starts.length) continue;
    starts[place] = start;
    firstNear[place++] = first;
  }
  return { ranks, near, starts, firstNear };
}

/** For one coordinate of a block's templates: `below[rank]` of them are below that rank, and that row of `sets` says which. */
class Coordinate {
  readonly below: Uint16Array;
  readonly sets: Int32Array;

  constructor(samples: number, words: number) {
    this.below = new Uint16Array(samples + 1);
    this.sets = new Int32Array((32 * words + 1) * words);
  }

  load(ranks: Int32Array, members: Int32Array, words: number): void {
    const { below, sets } = this;
    const keys = new Float64Array(members.length);
    for (let member = 0; member < keys.length; member++) keys[member] = ranks[members[member]];
    const order = argsort(keys);
    let filled = 0;
    for (let count = 0; count < order.length; count++) {
      const member = order[count];
      for (const rank = keys[member]; filled <= rank; filled++) below[filled] = count;
      const row = count * words;
      for (let word = row; word < row + words; word++) sets[word + words] = sets[word];
      sets[row + words + (member >> 5)] |= 1 << member;
    }
    below.fill(order.length, filled);
  }
}

function bitCount(word: number): number {
  word -= (word >>> 1) & 0x55555555;
  word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
  return Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Adds the matches between the block that begins at `first` and the templates after each of its members. */
function countBlock(counting: Counting, coordinates: Coordinate[], first: number, tile: number): void {
  const { ranks, near, starts, firstNear, order, words } = counting;
  const end = Math.min(starts.length, first + 32 * words);
  coordinates.forEach((own, index) => own.load(ranks.subarray(index + 1), starts.subarray(first, end), words));
  const alive = new Int32Array(words);
  let [shorter, longer] = [0, 0];
  for (let place = first + 1; place < starts.length && firstNear[place] < end; place++) {
    const from = Math.max(firstNear[place], first) - first;
    const last = Math.min(place, end) - first - 1;
    if (from > last) continue;
    const low = from >> 5;
    const high = last >> 5;
    for (let word = low; word <= high; word++) alive[word] = -1;
    alive[low] &= -1 << from;
    alive[high] &= -1 >>> ~last;
    for (let index = 0; index < order; index++) {
      const { below, sets } = coordinates[index];
      const rank = ranks[starts[place] + index + 1];
      const under = below[near[2 * rank]] * words;
      const over = below[near[2 * rank + 1]] * words;
      if (index < order - 1) {
        for (let word = low; word <= high; word++) alive[word] &= sets[over + word] ^ sets[under + word];
        continue;
      }
      for (let word = low; word <= high; word++) {
        shorter += bitCount(alive[word]);
        longer += bitCount(alive[word] & (sets[over + word] ^ sets[under + word]));
      }
    }
  }
  counting.shorter[tile] += shorter;
  counting.longer[tile] += longer;
}

export const matchesTask: Task<Counting> = {
  module: import.meta.url,
  name: 'matchesTask',
  run(counting, tile) {
    const { ranks, starts, order, words, blocksPerTile } = counting;
    const coordinates = Array.from({ length: order }, () => new Coordinate(ranks.length, words));
    const span = 32 * words * blocksPerTile;
    for (let first = tile * span; first < Math.min(starts.length, (tile + 1) * span); first += 32 * words)
      countBlock(counting, coordinates, first, tile);
  },
};

/** Among the templates of `order` + 1 samples: the pairs that match in the first `order`, and those that match in all. */
export function countMatches(
  values: Float64Array,
  order: number,
  tolerance: number,
): { shorter: number; longer: number } {
  const ranked = rankSamples(values, order, tolerance);
  const { length } = ranked.starts;
  const words = Math.min(64, Math.ceil(Math.sqrt(length) / 8));
  const blocks = Math.ceil(length / (32 * words));
  const blocksPerTile = Math.max(16, Math.ceil(blocks / MOST_TILES));
  const tiles = Math.ceil(blocks / blocksPerTile);
  const [shorter, longer] = [0, 0].map(() => (tiles > 1 ? allocateShared(tiles) : new Float64Array(1)));
  runTiles(
    matchesTask,
    { ...ranked, order, words, blocksPerTile, shorter, longer },
    { label: 'Sample entropy', tiles, nanoseconds: 0.01 * length ** 2 },
  );
  return { shorter: sum(shorter), longer: sum(longer) };
}

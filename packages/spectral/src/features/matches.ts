// Counts the pairs of templates that lie within a tolerance in every coordinate, 128 pairs at a time.
// Sorted by their first sample, the candidates of a template are one stretch. Within a block of templates, those whose
// k-th sample is near a given value are the difference of two bit sets, each of the templates below some rank.
import { allocateShared, argsort, SimdModule, sum, type Task } from '@bochner/numerics';
import { binaries } from '../generated/intersections.js';
import { runTilesWhenWarm } from '../threads.js';

const simd = new SimdModule<{
  countIntersections(queries: number, count: number, sets: number, bytes: number, totals: number): void;
}>(binaries);

/** One coordinate of all templates, in the order of their first samples. */
interface Coordinate {
  ranks: Int32Array;
  /** For each template, the lowest rank that is near its own, and the one after the highest. */
  near: Int32Array;
}

interface Counting {
  /** For each template, the first one whose first sample is near its own. */
  firstNear: Int32Array;
  /** The coordinates after the first. */
  coordinates: Coordinate[];
  /** The templates in a block, a multiple of 128. */
  size: number;
  blocksPerTile: number;
  shorter: Float64Array;
  longer: Float64Array;
}

const MOST_TILES = 256;
const BATCH = 512;

function integersIn({ buffer, byteOffset, length }: Float64Array): Int32Array {
  return new Int32Array(buffer, byteOffset, 2 * length);
}

function rankTemplates(
  values: Float64Array,
  order: number,
  tolerance: number,
  allocate: (length: number) => Float64Array,
) {
  const [length, count] = [values.length, values.length - order];
  const integers = (size: number): Int32Array => integersIn(allocate(Math.ceil(size / 2))).subarray(0, size);
  const sorted = argsort(values);
  const ordered = new Float64Array(length);
  for (let rank = 0; rank < length; rank++) ordered[rank] = values[sorted[rank]];
  // By time: each sample's rank, and the two ends of the ranks near it.
  const samples = new Int32Array(3 * length);
  const [starts, firstNear] = [new Int32Array(count), integers(count)];
  for (let rank = 0, low = 0, high = 0, place = 0, first = 0; rank < length; rank++) {
    while (ordered[rank] - ordered[low] > tolerance) if (sorted[low++] < count) first++;
    while (high < length && ordered[high] - ordered[rank] <= tolerance) high++;
    const time = sorted[rank];
    samples[3 * time] = rank;
    samples[3 * time + 1] = low;
    samples[3 * time + 2] = high;
    if (time >= count) continue;
    starts[place] = time;
    firstNear[place++] = first;
  }
  const coordinates = Array.from({ length: order }, (_, index): Coordinate => {
    const [ranks, near] = [integers(count), integers(2 * count)];
    for (let place = 0; place < count; place++) {
      const at = 3 * (starts[place] + index + 1);
      ranks[place] = samples[at];
      near[2 * place] = samples[at + 1];
      near[2 * place + 1] = samples[at + 2];
    }
    return { ranks, near };
  });
  return { firstNear, coordinates };
}

/** Makes row c of `sets` the set of the first c of `members`. */
function fillSets(sets: Int32Array, members: Int32Array, words: number): void {
  sets.fill(0, 0, words);
  for (let count = 0, row = 0; count < members.length; count++, row += words) {
    for (let word = row; word < row + words; word++) sets[word + words] = sets[word];
    sets[row + words + (members[count] >> 5)] |= 1 << members[count];
  }
}

/** Fills in the sets of one coordinate of a block, and how many of its templates lie `below` each rank. */
function loadBlock(ranks: Int32Array, sets: Int32Array, below: Uint16Array, words: number): void {
  const members = argsort(new Float64Array(ranks));
  fillSets(sets, members, words);
  let filled = 0;
  for (let count = 0; count < members.length; count++) {
    const end = ranks[members[count]] + 1;
    if (end - filled > 64) below.fill(count, filled, end);
    else for (let rank = filled; rank < end; rank++) below[rank] = count;
    filled = end;
  }
  below.fill(members.length, filled);
}

export const matchesTask: Task<Counting> = {
  module: import.meta.url,
  name: 'matchesTask',
  run({ firstNear, coordinates, size, blocksPerTile, shorter, longer }, tile) {
    const { length } = firstNear;
    const [words, bytes, stride] = [size / 32, size / 8, 2 * (coordinates.length + 1)];
    const setLengths = new Array<number>(coordinates.length + 1).fill(((size + 1) * words) / 2);
    const [totals, queries, byPlace, ...byRank] = simd.scratch(4, (BATCH * stride) / 2, ...setLengths).map(integersIn);
    const belows = coordinates.map(() => new Uint16Array(length + coordinates.length + 1));
    fillSets(
      byPlace,
      new Int32Array(size).map((_, place) => place),
      words,
    );

    /** Matches the block that begins at `first` against the templates `from` to `to`, each only with those before it. */
    function countBatch(first: number, from: number, to: number): void {
      for (let place = from, at = 0, address = byPlace.byteOffset; place < to; place++, at += stride) {
        queries[at] = address + bytes * Math.max(0, firstNear[place] - first);
        queries[at + 1] = address + bytes * Math.min(size, place - first);
      }
      coordinates.forEach(({ near }, index) => {
        const [below, address] = [belows[index], byRank[index].byteOffset];
        for (let place = from, at = 2 * index + 2; place < to; place++, at += stride) {
          queries[at] = address + bytes * below[near[2 * place]];
          queries[at + 1] = address + bytes * below[near[2 * place + 1]];
        }
      });
      simd.functions.countIntersections(queries.byteOffset, to - from, stride / 2, bytes, totals.byteOffset);
      shorter[tile] += totals[0] + totals[1] + totals[2] + totals[3];
      longer[tile] += totals[4] + totals[5] + totals[6] + totals[7];
    }

    const span = size * blocksPerTile;
    for (let first = tile * span, end = first; first < Math.min(length, (tile + 1) * span); first += size) {
      coordinates.forEach(({ ranks }, k) =>
        loadBlock(ranks.subarray(first, first + size), byRank[k], belows[k], words),
      );
      while (end < length && firstNear[end] < first + size) end++;
      for (let from = first; from < end; from += BATCH) countBatch(first, from, Math.min(end, from + BATCH));
    }
  },
};

/** Among the templates of `order` + 1 samples: the pairs that match in the first `order`, and those that match in all. */
export function countMatches(
  values: Float64Array,
  order: number,
  tolerance: number,
): { shorter: number; longer: number } {
  const count = values.length - order;
  const size = 128 * Math.min(8, Math.ceil(Math.sqrt(count) / 64));
  const blocks = Math.ceil(count / size);
  const blocksPerTile = Math.max(16, Math.ceil(blocks / MOST_TILES));
  const tiles = Math.ceil(blocks / blocksPerTile);
  const allocate = tiles > 1 ? allocateShared : (length: number) => new Float64Array(length);
  const [shorter, longer] = [allocate(tiles), allocate(tiles)];
  runTilesWhenWarm(
    matchesTask,
    { ...rankTemplates(values, order, tolerance, allocate), size, blocksPerTile, shorter, longer },
    { label: 'Sample entropy', tiles, nanoseconds: 100 * count + 0.003 * count ** 2 },
  );
  return { shorter: sum(shorter), longer: sum(longer) };
}

// The squared transforms of all segments, averaged or one by one, on all threads.
import {
  addScaled,
  block,
  type Block,
  checkpoint,
  copyBlock,
  isShared,
  requireMemory,
  rowOf,
  share,
  sharedBlock,
  type Task,
} from '@bochner/numerics';
import { runTilesWhenWarm } from '../threads.js';
import { binCount, type Framing, SegmentTransform } from './segment.js';
import type { Segments } from './segmenting.js';

const SAMPLES_PER_TILE = 2 ** 16;
// Each tile of an average keeps sums of its own.
const SUMS_IN_ALL = 2 ** 17;
const MOST_SUMS = 256;
const NS_PER_SAMPLE = 2.5;
// Copying a sample for the workers takes about as long as transforming it a few times.
const WORTH_COPYING = 6;
const WORTH_A_CALL = 24;

interface Tiling {
  values: Float64Array[];
  framing: Framing;
  starts: Float64Array;
  step: number;
  perTile: number;
  into: Block;
}

/** Visits a tile's segments in batches of neighbours. */
function inBatches(
  { starts, step, perTile }: Tiling,
  tile: number,
  most: number,
  visit: (first: number, count: number) => void,
): void {
  const end = Math.min(starts.length, (tile + 1) * perTile);
  for (let first = tile * perTile, count; first < end; first += count) {
    count = Math.min(most, end - first);
    while (starts[first + count - 1] !== starts[first] + (count - 1) * step) count--;
    checkpoint();
    visit(first, count);
  }
}

function runOn<More>(
  task: Task<Tiling & More>,
  { sources, framing, starts, step }: Segments,
  perTile: number,
  more: More & { into: Block },
): void {
  const given = sources.map(({ values }) => values);
  const [samples, tiles] = [starts.length * framing.nfft, Math.ceil(starts.length / perTile)];
  const divides = tiles > 1 && (given.every(isShared) || samples > WORTH_COPYING * given[0].length);
  runTilesWhenWarm(
    task,
    { values: divides ? given.map(share) : given, framing, starts, step, perTile, ...more },
    { label: 'Segments', tiles, nanoseconds: divides ? NS_PER_SAMPLE * samples * given.length : 0 },
  );
}

export const sumsTask: Task<Tiling> = {
  module: import.meta.url,
  name: 'sumsTask',
  run(tiling, tile) {
    const { values, framing, starts, step, into } = tiling;
    const transform = new SegmentTransform(framing);
    const sums = transform.startSums(values.length);
    inBatches(tiling, tile, transform.batch, (first, count) => transform.add(values, starts[first], step, count));
    copyBlock(sums, block(sums.rows, sums.columns, rowOf(into, tile)));
  },
};

/** The mean of |X|² and, for two series, then of |Y|² and of the real and the imaginary part of conj(X) · Y. */
export function meanProducts(segments: Segments): Float64Array[] {
  const { sources, framing, starts } = segments;
  const [parts, bins] = [sources.length ** 2, binCount(framing.nfft)];
  const mostTiles = Math.max(2, Math.min(MOST_SUMS, Math.floor(SUMS_IN_ALL / bins)));
  const perTile = Math.ceil(Math.max(SAMPLES_PER_TILE / framing.nfft, starts.length / mostTiles));
  const tiles = Math.ceil(starts.length / perTile);
  const into = (tiles > 1 ? sharedBlock : block)(tiles, parts * bins);
  runOn(sumsTask, segments, perTile, { into });
  const means = block(parts, bins, new Float64Array(parts * bins));
  for (let tile = 0; tile < tiles; tile++) addScaled(means.data, 1 / starts.length, rowOf(into, tile));
  return Array.from({ length: parts }, (_, part) => rowOf(means, part));
}

interface Rows {
  /** For each bin. */
  factors: Float64Array;
  /** How many rows for negative frequencies come first, and how many rows there are in all. */
  negative: number;
  rows: number;
}

export const squaresTask: Task<Tiling & Rows> = {
  module: import.meta.url,
  name: 'squaresTask',
  run(tiling, tile) {
    const { values, framing, starts, step, perTile, into, factors, negative } = tiling;
    const transform = new SegmentTransform(framing);
    const table = transform.startTable(factors);
    let copied = tile * perTile;
    function copyUpTo(end: number): void {
      for (let row = 0; row < into.rows; row++) {
        const from = Math.abs(row - negative) * table.stride;
        const to = row * into.stride + copied;
        if (end - copied >= WORTH_A_CALL) into.data.set(table.data.subarray(from, from + end - copied), to);
        else for (let column = 0; column < end - copied; column++) into.data[to + column] = table.data[from + column];
      }
      copied = end;
    }
    inBatches(tiling, tile, transform.batch, (first, count) => {
      if (first + count - copied > table.columns) copyUpTo(first);
      transform.write(values[0], starts[first], step, count, first - copied);
    });
    copyUpTo(Math.min(starts.length, (tile + 1) * perTile));
  },
};

/** |X|² times each bin's factor, with a row for each frequency and a column for each segment. */
export function squaredSegments(caller: string, segments: Segments, rows: Rows): Block {
  const [bins, count] = [rows.rows, segments.starts.length];
  requireMemory(
    `${caller}: ${count} segments of ${bins} frequencies`,
    bins * count,
    'Use less overlap or a lower nfft.',
  );
  const perTile = Math.ceil(SAMPLES_PER_TILE / segments.framing.nfft);
  const into = count > perTile ? sharedBlock(bins, count) : block(bins, count, new Float64Array(bins * count));
  runOn(squaresTask, segments, perTile, { into, ...rows });
  return into;
}

// The squared transforms of all segments, averaged or one by one, on all threads.
import {
  addScaled,
  block,
  type Block,
  checkpoint,
  isShared,
  requireMemory,
  rowOf,
  runTiles,
  share,
  sharedBlock,
  type Task,
} from '@bochner/numerics';
import { binCount, type Framing, SegmentTransform } from './segment.js';
import type { Segments } from './segmenting.js';

const SAMPLES_PER_TILE = 2 ** 18;
const MOST_SUMS = 256;
const NS_PER_SAMPLE = 2.5;
// Copying a sample for the workers takes about as long as transforming it a few times.
const WORTH_COPYING = 6;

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
  runTiles(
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
    rowOf(into, tile).set(sums);
  },
};

/** The mean of |X|² and, for two series, then of |Y|² and of the real and the imaginary part of conj(X) · Y. */
export function meanProducts(segments: Segments): Float64Array[] {
  const { sources, framing, starts } = segments;
  const [parts, bins] = [sources.length ** 2, binCount(framing.nfft)];
  const mostTiles = Math.max(2, Math.min(MOST_SUMS, Math.floor(SAMPLES_PER_TILE / bins)));
  const perTile = Math.ceil(Math.max(SAMPLES_PER_TILE / framing.nfft, starts.length / mostTiles));
  const tiles = Math.ceil(starts.length / perTile);
  const into = (tiles > 1 ? sharedBlock : block)(tiles, parts * bins);
  runOn(sumsTask, segments, perTile, { into });
  const means = block(parts, bins, new Float64Array(parts * bins));
  for (let tile = 0; tile < tiles; tile++) addScaled(means.data, 1 / starts.length, rowOf(into, tile));
  return Array.from({ length: parts }, (_, part) => rowOf(means, part));
}

interface Rows {
  factors: Float64Array;
  /** The bin of the first row. A negative one mirrors the positive. */
  firstBin: number;
}

function writeSquares(from: Float64Array, { into, factors, firstBin }: Tiling & Rows, first: number, count: number) {
  const { data, stride } = into;
  for (let row = 0; row < factors.length; row++) {
    const factor = factors[row];
    let at = 2 * count * Math.abs(firstBin + row);
    for (let to = row * stride + first, end = to + count; to < end; to++, at += 2)
      data[to] = factor * (from[at] * from[at] + from[at + 1] * from[at + 1]);
  }
}

export const squaresTask: Task<Tiling & Rows> = {
  module: import.meta.url,
  name: 'squaresTask',
  run(tiling, tile) {
    const { values, framing, starts, step } = tiling;
    const transform = new SegmentTransform(framing);
    inBatches(tiling, tile, transform.batch, (first, count) =>
      writeSquares(transform.transform(values[0], starts[first], step, count), tiling, first, count),
    );
  },
};

/** |X|² with a column for each segment, and a row for each of `factors`, which multiplies it. */
export function squaredSegments(caller: string, segments: Segments, rows: Rows): Block {
  const [bins, count] = [rows.factors.length, segments.starts.length];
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

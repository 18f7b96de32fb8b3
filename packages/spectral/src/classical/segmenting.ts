// Cutting series into overlapping segments, and averaging over them on all threads.
import { type Block, is, readOptions, rowOf, runTiles, share, sharedBlock, type Task } from '@bochner/numerics';
import { hasGaps, type Series, type SeriesInput, toSeries } from '../series.js';
import { binCount, FOURIER_RULES, type FourierOptions, type Framing, framingOf, SegmentTransform } from './segment.js';
import { isWindow, windowValues } from './windows.js';

export interface SegmentOptions extends FourierOptions {
  /** Samples in a segment. Default 256, or the whole series if that is shorter. */
  segment?: number;
  /** Samples that neighbouring segments share. Default: half a segment. */
  overlap?: number;
}

export const SEGMENT_RULES = {
  ...FOURIER_RULES,
  window: isWindow.or('hann'),
  segment: is.integer(2),
  overlap: is.integer(0),
};

export interface Segments {
  sources: Series[];
  framing: Framing;
  /** Where each segment without a gap begins. */
  starts: number[];
  step: number;
  leftOut: number;
  warnings: string[];
}

type Settings = ReturnType<typeof readOptions<typeof SEGMENT_RULES>>;

/** Segments lie on one grid from the first sample. An incomplete last one is dropped, as are those that touch a gap. */
export function segmentsOf(
  caller: string,
  inputs: SeriesInput[],
  settings: Pick<Settings, 'fs' | 'window' | 'detrend' | 'nfft' | 'segment' | 'overlap'>,
): Segments {
  const sources = inputs.map((input) => toSeries(caller, input, settings.fs));
  const [{ values, fs }] = sources;
  const unlike = sources.find((other) => other.values.length !== values.length || other.fs !== fs);
  if (unlike)
    throw new RangeError(
      `${caller}: the series must match, but have ${values.length} samples at fs ${fs} and ${unlike.values.length} at fs ${unlike.fs}.`,
    );
  const { segment = Math.min(256, values.length), overlap = segment >> 1 } = settings;
  if (segment > values.length)
    throw new RangeError(
      `${caller}: segment must be at most the ${values.length} samples of the series, got ${segment}.`,
    );
  if (overlap >= segment)
    throw new RangeError(`${caller}: overlap must be below the segment's ${segment} samples, got ${overlap}.`);
  const step = segment - overlap;
  const all = Array.from({ length: Math.floor((values.length - overlap) / step) }, (_, index) => index * step);
  const gappy = sources.filter((source) => hasGaps(source.values));
  const starts = all.filter(
    (start) => !gappy.some((source) => hasGaps(source.values.subarray(start, start + segment))),
  );
  if (starts.length === 0)
    throw new RangeError(
      `${caller}: every segment of ${segment} samples has a gap. Use shorter segments, or bayesianAr.`,
    );
  const leftOut = all.length - starts.length;
  const warnings = [
    ...sources.flatMap((source) => source.warnings),
    ...(leftOut > 0 ? [`${leftOut} of ${all.length} segments had gaps and were left out.`] : []),
  ];
  return {
    sources,
    framing: framingOf(caller, windowValues(settings.window, { length: segment }), settings.detrend, settings.nfft),
    starts,
    step,
    leftOut,
    warnings,
  };
}

interface Sums {
  values: Float64Array;
  framing: Framing;
  starts: Float64Array;
  perRow: number;
  rowsPerTile: number;
  sums: Block;
}

export const segmentsTask: Task<Sums> = {
  module: import.meta.url,
  name: 'segmentsTask',
  run({ values, framing, starts, perRow, rowsPerTile, sums }, tile) {
    const transform = new SegmentTransform(framing);
    for (let row = tile * rowsPerTile; row < Math.min(sums.rows, (tile + 1) * rowsPerTile); row++) {
      transform.sums.fill(0);
      for (const start of starts.subarray(row * perRow, (row + 1) * perRow))
        transform.add(values.subarray(start, start + framing.taper.length));
      rowOf(sums, row).set(transform.sums);
    }
  },
};

const SAMPLES_PER_TILE = 2 ** 19;

/** The squared transforms of the first series' segments: each in a row of its own, or summed in batches. */
export function squaredSegments({ sources: [{ values }], framing, starts }: Segments, rows: 'each' | 'batched'): Block {
  const perTile = Math.ceil(SAMPLES_PER_TILE / framing.nfft);
  const perRow = rows === 'each' ? 1 : Math.max(perTile, Math.ceil(starts.length / 64));
  const [count, bins] = [Math.ceil(starts.length / perRow), binCount(framing.nfft)];
  const sums = sharedBlock(count, bins);
  const rowsPerTile = Math.ceil(perTile / perRow);
  runTiles(
    segmentsTask,
    { values: share(values), framing, starts: Float64Array.from(starts), perRow, rowsPerTile, sums },
    {
      label: 'Segments',
      tiles: Math.ceil(count / rowsPerTile),
      nanoseconds: 12 * starts.length * framing.nfft,
    },
  );
  return sums;
}

// Cutting series into overlapping segments.
import { is, type readOptions } from '@bochner/numerics';
import { inspectSeries, type Series, type SeriesInput } from '../series.js';
import { FOURIER_RULES, type FourierOptions, type Framing, transformLength } from './segment.js';
import { isWindow, taperOf } from './windows.js';

/** How a series is cut into segments. */
export interface SegmentOptions extends FourierOptions {
  /** Samples in a segment. Default 256, or the whole series if that is shorter. */
  segment?: number;
  /** Samples that neighbouring segments share. Default: half a segment, or an eighth for a spectrogram. */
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
  starts: Float64Array;
  step: number;
  leftOut: number;
  warnings: string[];
}

type Settings = ReturnType<typeof readOptions<typeof SEGMENT_RULES>>;

function withoutGaps(starts: Float64Array, segment: number, values: Float64Array): Float64Array {
  let kept = 0;
  for (let index = 0, gap = -1; index < starts.length; index++) {
    const start = starts[index];
    if (gap < start) for (gap = start | 0; gap < values.length && !Number.isNaN(values[gap]);) gap++;
    if (gap >= start + segment) starts[kept++] = start;
  }
  return starts.subarray(0, kept);
}

/** Segments lie on one grid from the first sample. An incomplete last one is dropped, as are those that touch a gap. */
export function segmentsOf(
  caller: string,
  inputs: SeriesInput[],
  settings: Pick<Settings, 'fs' | 'window' | 'detrend' | 'nfft' | 'segment' | 'overlap'>,
  defaultOverlap = 1 / 2,
): Segments {
  const inspected = inputs.map((input) => inspectSeries(caller, input, settings.fs));
  const sources = inspected.map(({ source }) => source);
  const [{ values, fs }] = sources;
  const unlike = sources.find((other) => other.values.length !== values.length || other.fs !== fs);
  if (unlike)
    throw new RangeError(
      `${caller}: the series must match, but have ${values.length} samples at fs ${fs} and ${unlike.values.length} at fs ${unlike.fs}.`,
    );
  const { segment = Math.min(256, values.length), overlap = Math.floor(segment * defaultOverlap) } = settings;
  if (segment > values.length)
    throw new RangeError(
      `${caller}: segment must be at most the ${values.length} samples of the series, got ${segment}.`,
    );
  if (overlap >= segment)
    throw new RangeError(`${caller}: overlap must be below the segment's ${segment} samples, got ${overlap}.`);
  const step = segment - overlap;
  const nfft = transformLength(caller, segment, settings.nfft);
  const count = Math.floor((values.length - overlap) / step);
  let starts: Float64Array = new Float64Array(count);
  for (let index = 0; index < count; index++) starts[index] = index * step;
  for (const { source, isComplete } of inspected) if (!isComplete) starts = withoutGaps(starts, segment, source.values);
  if (starts.length === 0)
    throw new RangeError(
      `${caller}: every segment of ${segment} samples has a gap. Use shorter segments, or bayesianAr.`,
    );
  const leftOut = count - starts.length;
  const warnings = [
    ...sources.flatMap((source) => source.warnings),
    ...(leftOut > 0 ? [`${leftOut} of ${count} segments had gaps and were left out.`] : []),
  ];
  return {
    sources,
    framing: { taper: taperOf(settings.window, segment), detrend: settings.detrend, nfft },
    starts,
    step,
    leftOut,
    warnings,
  };
}

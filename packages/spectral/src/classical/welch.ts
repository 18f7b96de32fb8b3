import { addScaled, is, readOptions, rowOf, rowQuantiles, transpose } from '@bochner/numerics';
import type { SeriesInput } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { scalePower } from './segment.js';
import { SEGMENT_RULES, type SegmentOptions, type Segments, segmentsOf, squaredSegments } from './segmenting.js';

export interface WelchOptions extends SegmentOptions {
  /** 'median' resists bursts, and is corrected for its bias. Default 'mean'. */
  average?: 'mean' | 'median';
}

export interface WelchSpectrum extends Spectrum {
  segments: { used: number; leftOut: number };
}

export function meanSquares(segments: Segments): Float64Array {
  const sums = squaredSegments(segments, 'batched');
  const average = new Float64Array(sums.columns);
  for (let row = 0; row < sums.rows; row++) addScaled(average, 1 / segments.starts.length, rowOf(sums, row));
  return average;
}

function medianSquares(segments: Segments): Float64Array {
  let bias = 1;
  for (let even = 2; even < segments.starts.length; even += 2) bias += 1 / (even + 1) - 1 / even;
  return rowQuantiles(transpose(squaredSegments(segments, 'each')), [0.5])[0].map((median) => median / bias);
}

/** The average of the periodograms of overlapping segments, as SciPy defines it. The default window is 'hann'. */
export function welch(data: SeriesInput, options: WelchOptions = {}): WelchSpectrum {
  const settings = readOptions('welch', options, {
    ...SEGMENT_RULES,
    average: is.oneOf(['mean', 'median']).or('mean'),
  });
  const segments = segmentsOf('welch', [data], settings);
  const {
    sources: [source],
    framing,
    starts,
    leftOut,
    warnings,
  } = segments;
  const squares = settings.average === 'mean' ? meanSquares(segments) : medianSquares(segments);
  const { frequency, power } = scalePower(squares, framing, { ...settings, fs: source.fs });
  return {
    ...spectrumOf(source, 'Welch', frequency, power, warnings),
    scaling: settings.scaling,
    segments: { used: starts.length, leftOut },
  };
}

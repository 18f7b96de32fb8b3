import { is, readOptions, rowQuantiles } from '@bochner/numerics';
import type { SeriesInput } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { binCount, scalePower } from './segment.js';
import { meanProducts, squaredSegments } from './segment-powers.js';
import { SEGMENT_RULES, type SegmentOptions, type Segments, segmentsOf } from './segmenting.js';

/** The options of `welch`. */
export interface WelchOptions extends SegmentOptions {
  /** 'median' resists bursts, and is corrected for its bias. Default 'mean'. */
  average?: 'mean' | 'median';
}

/** A spectrum with the count of the segments that were averaged, and of those that had gaps. */
export interface WelchSpectrum extends Spectrum {
  segments: { used: number; leftOut: number };
}

function medianSquares(segments: Segments): Float64Array {
  let bias = 1;
  for (let even = 2; even < segments.starts.length; even += 2) bias += 1 / (even + 1) - 1 / even;
  const factors = new Float64Array(binCount(segments.framing.nfft)).fill(1 / bias);
  return rowQuantiles(squaredSegments('welch', segments, { factors, negative: 0, rows: factors.length }), [0.5])[0];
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
  const squares = settings.average === 'mean' ? meanProducts(segments)[0] : medianSquares(segments);
  const { frequency, power } = scalePower(squares, framing, { ...settings, fs: source.fs });
  return {
    ...spectrumOf(source, 'Welch', frequency, power, warnings),
    scaling: settings.scaling,
    segments: { used: starts.length, leftOut },
  };
}

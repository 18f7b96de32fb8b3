import { readOptions } from '@bochner/numerics';
import { requireVarying, type SeriesInput, unitsOf } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { scalePower } from './segment.js';
import { meanProducts } from './segment-powers.js';
import { SEGMENT_RULES, type SegmentOptions, segmentsOf } from './segmenting.js';

/** A cross-spectral density, whose magnitude is `power`. */
export interface CrossSpectrum extends Spectrum {
  real: Float64Array;
  imaginary: Float64Array;
  /** In radians, and positive where the second series leads. */
  phase: Float64Array;
}

/** Welch's estimate of the cross-spectral density conj(X) · Y, as SciPy's `csd`. */
export function crossSpectrum(x: SeriesInput, y: SeriesInput, options: SegmentOptions = {}): CrossSpectrum {
  const settings = readOptions('crossSpectrum', options, SEGMENT_RULES);
  const segments = segmentsOf('crossSpectrum', [x, y], settings);
  const [source, other] = segments.sources;
  const [{ frequency, power: real }, mirrored] = meanProducts(segments)
    .slice(2)
    .map((part) => scalePower(part, segments.framing, { ...settings, fs: source.fs }));
  const imaginary = mirrored.power.map((value, index) => (frequency[index] < 0 ? -value : value));
  const magnitude = real.map((value, index) => Math.hypot(value, imaginary[index]));
  return {
    ...spectrumOf(source, 'Cross-spectrum', frequency, magnitude, segments.warnings),
    units: { time: unitsOf(source).time, value: source.unit === other.unit ? source.unit : undefined },
    scaling: settings.scaling,
    real,
    imaginary,
    phase: real.map((value, index) => Math.atan2(imaginary[index], value)),
  };
}

/** The magnitude-squared coherence: at each frequency, the share of one series that a linear filter of the other explains. */
export function coherence(x: SeriesInput, y: SeriesInput, options: SegmentOptions = {}): Spectrum {
  const settings = readOptions('coherence', options, SEGMENT_RULES);
  const segments = segmentsOf('coherence', [x, y], settings);
  const { sources, framing, starts, warnings } = segments;
  sources.forEach(({ values }) => requireVarying('coherence', values));
  if (starts.length < 2) throw new RangeError('coherence: with one segment it is 1 everywhere. Use a shorter segment.');
  const [{ frequency, power: first }, { power: second }, { power: real }, { power: imaginary }] = meanProducts(
    segments,
  ).map((part) => scalePower(part, framing, { ...settings, fs: sources[0].fs }));
  const shares = real.map((value, bin) => {
    const both = Math.sqrt(first[bin]) * Math.sqrt(second[bin]);
    return both > 0 ? Math.min(1, (value / both) ** 2 + (imaginary[bin] / both) ** 2) : 0;
  });
  return { ...spectrumOf(sources[0], 'Coherence', frequency, shares, warnings), scaling: 'fraction' };
}

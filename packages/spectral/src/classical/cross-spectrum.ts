import { readOptions, withProgress } from '@bochner/numerics';
import { requireVarying, type SeriesInput } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { binCount, scalePower, SegmentTransform } from './segment.js';
import { SEGMENT_RULES, type SegmentOptions, type Segments, segmentsOf } from './segmenting.js';
import { meanSquares } from './welch.js';

/** `power` is the magnitude. */
export interface CrossSpectrum extends Spectrum {
  real: Float64Array;
  imaginary: Float64Array;
  /** In radians, and positive where the second series leads. */
  phase: Float64Array;
}

function meanProducts({ sources, framing, starts }: Segments): Float64Array[] {
  const [real, imaginary] = [0, 0].map(() => new Float64Array(binCount(framing.nfft)));
  const x = new Float64Array(2 * real.length);
  const engine = new SegmentTransform(framing);
  const transform = (which: number, start: number): Float64Array =>
    engine.transform(sources[which].values.subarray(start, start + framing.taper.length));
  withProgress('Segments', (report) =>
    starts.forEach((start, index) => {
      report(index / starts.length);
      x.set(transform(0, start));
      const y = transform(1, start);
      for (let bin = 0; bin < real.length; bin++) {
        real[bin] += (x[2 * bin] * y[2 * bin] + x[2 * bin + 1] * y[2 * bin + 1]) / starts.length;
        imaginary[bin] += (x[2 * bin] * y[2 * bin + 1] - x[2 * bin + 1] * y[2 * bin]) / starts.length;
      }
    }),
  );
  return [real, imaginary];
}

/** Welch's estimate of the cross-spectral density conj(X) · Y, as SciPy's `csd`. */
export function crossSpectrum(x: SeriesInput, y: SeriesInput, options: SegmentOptions = {}): CrossSpectrum {
  const settings = readOptions('crossSpectrum', options, SEGMENT_RULES);
  const segments = segmentsOf('crossSpectrum', [x, y], settings);
  const [source, other] = segments.sources;
  const [{ frequency, power: real }, mirrored] = meanProducts(segments).map((part) =>
    scalePower(part, segments.framing, { ...settings, fs: source.fs }),
  );
  const imaginary = mirrored.power.map((value, index) => (frequency[index] < 0 ? -value : value));
  const magnitude = real.map((value, index) => Math.hypot(value, imaginary[index]));
  return {
    ...spectrumOf(source, 'Cross-spectrum', frequency, magnitude, segments.warnings),
    units: { time: source.timeUnit, value: source.unit === other.unit ? source.unit : undefined },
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
  const [real, imaginary] = meanProducts(segments);
  const scaled = (squares: Float64Array): ReturnType<typeof scalePower> =>
    scalePower(squares, framing, { ...settings, fs: sources[0].fs });
  const { frequency, power } = scaled(real.map((value, bin) => Math.hypot(value, imaginary[bin])));
  const [first, second] = sources.map((source) => scaled(meanSquares({ ...segments, sources: [source] })).power);
  const shares = power.map((value, index) => (value === 0 ? 0 : (value / first[index]) * (value / second[index])));
  return { ...spectrumOf(sources[0], 'Coherence', frequency, shares, warnings), scaling: 'fraction' };
}

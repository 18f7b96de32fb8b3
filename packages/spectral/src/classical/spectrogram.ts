import { NDArray, readOptions, type Result, resultOf } from '@bochner/numerics';
import { type SeriesInput, type Units, unitsOf } from '../series.js';
import { binCount, scalePower } from './segment.js';
import { squaredSegments } from './segment-powers.js';
import { SEGMENT_RULES, type SegmentOptions, segmentsOf } from './segmenting.js';
import { isWindow } from './windows.js';

/** Power against frequency and time, in the units of `Spectrum`. */
export interface Spectrogram extends Result<'spectrogram'> {
  name?: string;
  units: Units;
  frequency: Float64Array;
  /** The middle of each segment. Segments with gaps are left out. */
  time: Float64Array;
  /** The time from one segment to the next. */
  step: number;
  /** Of shape [frequencies, times]. */
  power: NDArray;
}

/** The periodogram of each segment. As in SciPy, the defaults are the window ['tukey', 0.25] and an eighth of overlap. */
export function spectrogram(data: SeriesInput, options: SegmentOptions = {}): Spectrogram {
  const settings = readOptions('spectrogram', options, { ...SEGMENT_RULES, window: isWindow.or(['tukey', 0.25]) });
  const segments = segmentsOf('spectrogram', [data], settings, 1 / 8);
  const {
    sources: [source],
    framing,
    starts,
    step,
    warnings,
  } = segments;
  // The scaling is linear, and the same for every segment.
  const ones = new Float64Array(binCount(framing.nfft)).fill(1);
  const { frequency, power: scales } = scalePower(ones, framing, { ...settings, fs: source.fs });
  const negative = frequency.indexOf(0);
  const factors = negative > 0 ? scales.slice(0, negative + 1).reverse() : scales;
  const power = squaredSegments('spectrogram', segments, { factors, negative, rows: frequency.length });
  const time = new Float64Array(starts.length);
  for (let at = 0; at < time.length; at++)
    time[at] = source.start + (starts[at] + framing.taper.length / 2) / source.fs;
  return {
    ...resultOf('spectrogram', warnings),
    name: source.name,
    units: unitsOf(source),
    frequency,
    time,
    step: step / source.fs,
    power: new NDArray(power.data, [frequency.length, starts.length]),
  };
}

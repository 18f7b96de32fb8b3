import { addScaled, block, NDArray, place, readOptions, type Result, resultOf, rowOf } from '@bochner/numerics';
import { type SeriesInput, type Units, unitsOf } from '../series.js';
import { scalePower } from './segment.js';
import { SEGMENT_RULES, type SegmentOptions, segmentsOf, squaredSegments } from './segmenting.js';
import { isWindow } from './windows.js';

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
  const segments = segmentsOf('spectrogram', [data], {
    ...settings,
    overlap: settings.overlap ?? (settings.segment ?? 256) >> 3,
  });
  const {
    sources: [source],
    framing,
    starts,
    step,
    warnings,
  } = segments;
  const squares = squaredSegments(segments, 'each');
  const byBin = place(squares, block(squares.columns, starts.length), { transposed: true });
  // The scaling is linear, and the same for every segment.
  const { frequency, power: factors } = scalePower(new Float64Array(byBin.rows).fill(1), framing, {
    ...settings,
    fs: source.fs,
  });
  const power = block(frequency.length, starts.length);
  const zero = frequency.indexOf(0);
  factors.forEach((factor, index) => addScaled(rowOf(power, index), factor, rowOf(byBin, Math.abs(index - zero))));
  return {
    ...resultOf('spectrogram', warnings),
    name: source.name,
    units: unitsOf(source),
    frequency,
    time: Float64Array.from(starts, (start) => source.start + (start + framing.taper.length / 2) / source.fs),
    step: step / source.fs,
    power: new NDArray(power.data, [frequency.length, starts.length]),
  };
}

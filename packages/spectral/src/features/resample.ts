import { allocate, readOptions, requireMemory } from '@bochner/numerics';
import { isRate, Series, type SeriesInput, toSeries } from '../series.js';
import { interpolate } from './polyphase.js';

// The filter spans 32 new samples, and is held in memory.
const LARGEST_STEP = 1e5;

/**
 * The series at the rate `fs`, without the frequencies that the lower of the two rates cannot hold. Up to 0.42 of that
 * rate nothing changes. A gap grows by about 16 of its samples on each side. A plain array has the rate 1.
 */
export function resample(data: SeriesInput, options: { fs: number }): Series {
  const { fs } = readOptions('resample', options, { fs: isRate.needed() });
  const source = toSeries('resample', data);
  const { values } = source;
  if (fs === source.fs) return new Series(values.slice(), source, source.warnings);
  const step = source.fs / fs;
  const length = Math.floor((values.length - 1) / step + 1e-9) + 1;
  if (length < 2)
    throw new RangeError(`resample: at fs ${fs}, the ${values.length} samples at fs ${source.fs} leave only one.`);
  if (step > LARGEST_STEP)
    throw new RangeError(`resample: the rate can fall ${LARGEST_STEP} times at most, got ${step}. Take two steps.`);
  requireMemory(`resample: a series of ${length} samples`, length, 'Use a lower fs.');
  const resampled = allocate(length);
  interpolate(values, step, resampled);
  return new Series(resampled, { ...source, fs }, source.warnings);
}

import { allocate, checkpoint, is, readOptions, requireMemory } from '@bochner/numerics';
import { windowValues } from '../classical/windows.js';
import { Series, type SeriesInput, toSeries } from '../series.js';

// The filter is a sinc under a Kaiser window, with this many zero crossings on each side, tabulated this finely.
const CROSSINGS = 16;
const POINTS_PER_CROSSING = 512;
const KAISER_BETA = 8;

let table: Float64Array | undefined;

/** One side of the filter, with a spare zero at its end. */
function filterTable(): Float64Array {
  const half = CROSSINGS * POINTS_PER_CROSSING;
  const taper = windowValues(['kaiser', KAISER_BETA], { length: 2 * half }).subarray(half);
  const filter = new Float64Array(half + 2);
  taper.forEach((weight, point) => {
    const angle = (Math.PI * point) / POINTS_PER_CROSSING;
    filter[point] = point === 0 ? weight : (weight * Math.sin(angle)) / angle;
  });
  return filter;
}

/**
 * The series at the rate `fs`, without the frequencies that the lower of the two rates cannot hold. Up to 0.42 of that
 * rate nothing changes. A gap grows by 16 of its samples on each side.
 */
export function resample(data: SeriesInput, options: { fs: number }): Series {
  const { fs } = readOptions('resample', options, { fs: is.positive.needed() });
  const source = toSeries('resample', data);
  const { values } = source;
  if (fs === source.fs) return new Series(values.slice(), source, source.warnings);
  const step = source.fs / fs;
  const length = Math.floor((values.length - 1) / step + 1e-9) + 1;
  if (length < 2)
    throw new RangeError(`resample: at fs ${fs}, the ${values.length} samples at fs ${source.fs} leave only one.`);
  requireMemory(`resample: a series of ${length} samples`, length, 'Use a lower fs.');
  const filter = (table ??= filterTable());
  const reach = CROSSINGS * Math.max(1, step);
  const pointsPerSample = POINTS_PER_CROSSING / Math.max(1, step);
  const resampled = allocate(length);
  for (let index = 0; index < length; index++) {
    if (index % 4096 === 0) checkpoint();
    const place = index * step;
    // Differences from a near sample, over the weights that there are, keep a level exact even at the ends.
    const level = values[Math.round(place)];
    const last = Math.min(values.length - 1, Math.floor(place + reach));
    let [total, weights] = [0, 0];
    for (let t = Math.max(0, Math.ceil(place - reach)); t <= last; t++) {
      const distance = Math.abs(t - place) * pointsPerSample;
      const point = distance | 0;
      const weight = filter[point] + (distance - point) * (filter[point + 1] - filter[point]);
      total += weight * (values[t] - level);
      weights += weight;
    }
    resampled[index] = level + total / weights;
  }
  return new Series(resampled, { ...source, fs }, source.warnings);
}

import { allocate, checkpoint, is, readOptions, requireMemory, sum } from '@bochner/numerics';
import { windowValues } from '../classical/windows.js';
import { Series, type SeriesInput, toSeries } from '../series.js';

// The filter is a sinc under a Kaiser window, with this many zero crossings on each side, tabulated this finely.
const CROSSINGS = 16;
const POINTS_PER_CROSSING = 512;
const KAISER_BETA = 8;
// A new sample's time is rounded to this many places between two old ones.
const PHASES = 2 ** 18;
const MOST_KNOWN = 2 ** 18;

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

/** The weights of `count` samples for the time `place` among them. They sum to 1, even where an end cuts the filter short. */
function weightsAt(place: number, count: number, stretch: number): Float64Array {
  const filter = (table ??= filterTable());
  const weights = new Float64Array(count);
  for (let t = 0; t < count; t++) {
    const distance = (Math.abs(t - place) * POINTS_PER_CROSSING) / stretch;
    const point = distance | 0;
    weights[t] = filter[point] + (distance - point) * (filter[point + 1] - filter[point]);
  }
  const scale = 1 / sum(weights);
  for (let t = 0; t < count; t++) weights[t] *= scale;
  return weights;
}

/** It sums differences from one of the samples, so that a flat stretch stays exactly flat. */
function weightedMean(values: Float64Array, first: number, weights: Float64Array): number {
  const level = values[first + (weights.length >> 1)];
  const term = (t: number): number => weights[t] * (values[first + t] - level);
  let total = 0;
  let t = 0;
  for (; t < weights.length % 4; t++) total += term(t);
  for (; t < weights.length; t += 4) total += term(t) + term(t + 1) + (term(t + 2) + term(t + 3));
  return level + total;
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
  const stretch = Math.max(1, step);
  const reach = CROSSINGS * stretch;
  // Where the ratio is a simple fraction, the same few sets of weights come round again.
  const known = new Map<number, Float64Array>();
  const resampled = allocate(length);
  for (let index = 0; index < length; index++) {
    if (index % 4096 === 0) checkpoint();
    const place = Math.round(index * step * PHASES) / PHASES;
    const first = Math.max(0, Math.ceil(place - reach));
    const count = Math.min(values.length - 1, Math.floor(place + reach)) - first + 1;
    const phase = Math.round((place - first) * PHASES);
    let weights = known.get(phase);
    if (weights?.length !== count) {
      weights = weightsAt(place - first, count, stretch);
      if (known.size * reach < MOST_KNOWN) known.set(phase, weights);
    }
    resampled[index] = weightedMean(values, first, weights);
  }
  return new Series(resampled, { ...source, fs }, source.warnings);
}

import { allocate, readOptions, requireMemory, SimdModule, sum, withProgress } from '@bochner/numerics';
import { windowValues } from '../classical/windows.js';
import { binaries } from '../generated/polyphase.js';
import { isRate, Series, type SeriesInput, toSeries } from '../series.js';

// The filter is a sinc under a Kaiser window, with this many zero crossings on each side, tabulated this finely.
const CROSSINGS = 16;
const POINTS_PER_CROSSING = 512;
const KAISER_BETA = 8;
const MOST_PHASES = 1024;
// The filter spans 32 new samples, and is held in memory.
const LARGEST_STEP = 1e5;
const CHUNK = 2048;

const simd = new SimdModule<Record<'interpolate' | 'interpolateInFours', (...numbers: number[]) => void>>(binaries);

let halfFilter: Float64Array | undefined;

/** One side of the filter, with spare zeros at its end. */
function tabulateFilter(): Float64Array {
  const half = CROSSINGS * POINTS_PER_CROSSING;
  const taper = windowValues(['kaiser', KAISER_BETA], { length: 2 * half }).subarray(half);
  const filter = new Float64Array(half + 2 * POINTS_PER_CROSSING + 2);
  taper.forEach((weight, point) => {
    const angle = (Math.PI * point) / POINTS_PER_CROSSING;
    filter[point] = point === 0 ? weight : (weight * Math.sin(angle)) / angle;
  });
  return filter;
}

/** Fills in the weights of neighbouring samples for the time `place` among them. They sum to 1. */
function fillWeights(weights: Float64Array, place: number, stretch: number): void {
  const filter = (halfFilter ??= tabulateFilter());
  const pointsPerSample = POINTS_PER_CROSSING / stretch;
  for (let t = 0; t < weights.length; t++) {
    const distance = Math.abs(t - place) * pointsPerSample;
    const point = distance | 0;
    weights[t] = filter[point] + (distance - point) * (filter[point + 1] - filter[point]);
  }
  const scale = 1 / sum(weights);
  for (let t = 0; t < weights.length; t++) weights[t] *= scale;
}

/** Into how many phases a sample is divided, and `step` in those. For a simple fraction, that is a whole number. */
function phasesOf(step: number): [phases: number, step: number] {
  const stretch = Math.max(1, step);
  for (let phases = 1; phases <= Math.max(1, (8 * MOST_PHASES) / stretch) && phases <= MOST_PHASES; phases++) {
    const whole = Math.round(step * phases);
    if (Math.abs(step * phases - whole) < 1e-15 * whole) return [phases, whole];
  }
  const phases = Math.ceil(POINTS_PER_CROSSING / stretch);
  return [phases, step * phases];
}

/** Fills `into` with the values at every `ratio` samples. */
function interpolate(values: Float64Array, ratio: number, into: Float64Array): void {
  const stretch = Math.max(1, ratio);
  const reach = Math.ceil(CROSSINGS * stretch);
  const taps = 2 * reach + 1;
  const [phases, step] = phasesOf(ratio);
  const cycle = Number.isInteger(step) ? phases : 1;
  const perChunk = 4 * cycle * Math.ceil(Math.max(CHUNK, taps) / (4 * cycle * stretch));
  const [table, window, results] = simd.scratch((phases + 1) * taps, Math.ceil(perChunk * ratio) + taps + 2, perChunk);
  for (let phase = 0; phase <= phases; phase++)
    fillWeights(table.subarray(phase * taps, (phase + 1) * taps), reach + phase / phases, stretch);
  withProgress('Resampling', (report) => {
    for (let done = 0; done < into.length; done += perChunk) {
      report(done / into.length);
      const first = Math.max(0, Math.floor((done * step) / phases) - reach);
      const part = values.subarray(first, first + window.length);
      const count = Math.min(perChunk, into.length - done);
      const start = done * step - first * phases;
      const [weights, from, to] = [table.byteOffset, window.byteOffset, results.byteOffset];
      window.set(part);
      if (Number.isInteger(step) && first > 0 && part.length === window.length)
        simd.functions.interpolateInFours(weights, phases, reach, from, start, step, perChunk / 4, to);
      else simd.functions.interpolate(weights, phases, reach, from, part.length, start, step, count, to);
      into.set(results.subarray(0, count), done);
    }
  });
}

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

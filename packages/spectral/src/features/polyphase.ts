// Band-limited interpolation, by a table of weights for each phase of a sample.
import { isShared, SimdModule, sum, type Task } from '@bochner/numerics';
import { windowValues } from '../classical/windows.js';
import { binaries } from '../generated/polyphase.js';
import { runTilesWhenWarm } from '../threads.js';

// The filter is a sinc under a Kaiser window, with this many zero crossings on each side, tabulated this finely.
const CROSSINGS = 16;
const POINTS_PER_CROSSING = 512;
const KAISER_BETA = 8;
const MOST_PHASES = 1024;
const CHUNK = 2048;
const CHUNKS_PER_TILE = 8;
const NS_PER_TAP = 0.25;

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

function layOut(ratio: number) {
  const stretch = Math.max(1, ratio);
  const reach = Math.ceil(CROSSINGS * stretch);
  const taps = 2 * reach + 1;
  const [phases, step] = phasesOf(ratio);
  const cycle = Number.isInteger(step) ? phases : 1;
  const perChunk = 4 * cycle * Math.ceil(Math.max(CHUNK, taps) / (4 * cycle * stretch));
  const [table, window, results] = simd.scratch((phases + 1) * taps, Math.ceil(perChunk * ratio) + taps + 2, perChunk);
  for (let phase = 0; phase <= phases; phase++)
    fillWeights(table.subarray(phase * taps, (phase + 1) * taps), reach + phase / phases, stretch);
  return { ratio, reach, phases, step, perChunk, table, window, results };
}

let latest: ReturnType<typeof layOut> | undefined;

function filterFor(ratio: number): ReturnType<typeof layOut> {
  if (latest?.ratio === ratio) return latest;
  // An interrupt must not leave half a table under the old ratio.
  latest = undefined;
  return (latest = layOut(ratio));
}

export const interpolationTask: Task<{ values: Float64Array; ratio: number; into: Float64Array }> = {
  module: import.meta.url,
  name: 'interpolationTask',
  run({ values, ratio, into }, tile) {
    const { reach, phases, step, perChunk, table, window, results } = filterFor(ratio);
    const [weights, from, to] = [table.byteOffset, window.byteOffset, results.byteOffset];
    const end = Math.min(into.length, (tile + 1) * CHUNKS_PER_TILE * perChunk);
    for (let done = tile * CHUNKS_PER_TILE * perChunk; done < end; done += perChunk) {
      const first = Math.max(0, Math.floor((done * step) / phases) - reach);
      const part = values.subarray(first, first + window.length);
      const [start, count] = [done * step - first * phases, Math.min(perChunk, end - done)];
      window.set(part);
      if (Number.isInteger(step) && first > 0 && part.length === window.length)
        simd.functions.interpolateInFours(weights, phases, reach, from, start, step, perChunk / 4, to);
      else simd.functions.interpolate(weights, phases, reach, from, part.length, start, step, count, to);
      into.set(results.subarray(0, count), done);
    }
  },
};

/** Fills `into` with the values at every `ratio` samples. */
export function interpolate(values: Float64Array, ratio: number, into: Float64Array): void {
  const { reach, perChunk } = filterFor(ratio);
  runTilesWhenWarm(
    interpolationTask,
    { values, ratio, into },
    {
      label: 'Resampling',
      tiles: Math.ceil(into.length / (CHUNKS_PER_TILE * perChunk)),
      // Copying the samples for the workers would cost what they save.
      nanoseconds: isShared(values) && isShared(into) ? NS_PER_TAP * 2 * reach * into.length : 0,
    },
  );
}

import { checkpoint, dot, is, mean, readOptions, SimdModule, tabulate } from '@bochner/numerics';
import { binaries } from '../generated/variation.js';
import type { SeriesInput } from '../series.js';
import { samplesOf } from './samples.js';

const simd = new SimdModule<{ variation(...numbers: number[]): number }>(binaries);

const CHUNK = 4096;
const MAX_LAG = 10_000;

/** For each lag, the length of the curve through every lag-th sample, in Higuchi's normalisation, averaged over its starts. */
function curveLengths(values: Float64Array, lags: number): Float64Array {
  const span = values.length - 1;
  const chunk = Math.max(CHUNK, 64 * lags);
  const [window] = simd.scratch(chunk + lags);
  const lengths = new Float64Array(lags);
  for (let first = 0; first < span; first += chunk) {
    window.set(values.subarray(first, first + window.length));
    for (let lag = 1; lag <= Math.min(lags, span - first); lag++) {
      checkpoint();
      // The curves that start after `span % lag` have one step fewer.
      const steps = Math.floor(span / lag);
      const scale = span / (lag * lag * lag);
      lengths[lag - 1] += simd.functions.variation(
        window.byteOffset,
        Math.min(chunk, span - first - lag + 1),
        lag,
        first % lag,
        span % lag,
        scale / steps,
        scale / (steps - 1),
      );
    }
  }
  return lengths;
}

/**
 * Higuchi's fractal dimension: minus the slope of the curve's log length against the log of the lag, for lags 1 to
 * `lags` (default 10). It is 1 for a smooth curve, 1.5 for a random walk and 2 for white noise.
 */
export function higuchiDimension(data: SeriesInput, options: { lags?: number } = {}): number {
  const { lags } = readOptions('higuchiDimension', options, { lags: is.integer(2, MAX_LAG).or(10) });
  const values = samplesOf('higuchiDimension', data, 2 * lags);
  const lengths = curveLengths(values, lags);
  const period = lengths.indexOf(0) + 1;
  if (period > 0) {
    const cause = period === 1 ? 'is constant' : `repeats every ${period} samples`;
    throw new RangeError(`higuchiDimension: the series ${cause}, so its curve has no length at that lag.`);
  }
  const logLags = tabulate(lags, (index) => Math.log(index + 1));
  const middle = mean(logLags);
  const centred = logLags.map((log) => log - middle);
  return -dot(centred, lengths.map(Math.log)) / dot(centred, centred);
}

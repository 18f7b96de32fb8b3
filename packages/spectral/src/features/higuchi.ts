import { checkpoint, is, readOptions, SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/variation.js';
import type { SeriesInput } from '../series.js';
import { samplesOf } from './samples.js';

const simd = new SimdModule<{ variation(...numbers: number[]): number }>(binaries);

const CHUNK = 4096;
const RULES = { lags: is.integer(2, 10_000).or(10) };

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

/** The least-squares slope of log values[k] against log (k + 1). */
function logSlope(values: Float64Array): number {
  let [sumX, sumY, sumXX, sumXY] = [0, 0, 0, 0];
  for (let k = 1; k < values.length; k++) {
    const x = Math.log(k + 1);
    const y = Math.log(values[k] / values[0]);
    sumX += x;
    sumY += y;
    sumXX += x * x;
    sumXY += x * y;
  }
  return (values.length * sumXY - sumX * sumY) / (values.length * sumXX - sumX * sumX);
}

/**
 * Higuchi's fractal dimension: minus the slope of the curve's log length against the log of the lag, for lags 1 to
 * `lags` (default 10). It is 1 for a smooth curve, 1.5 for a random walk and 2 for white noise.
 */
export function higuchiDimension(data: SeriesInput, options: { lags?: number } = {}): number {
  const { lags } = readOptions('higuchiDimension', options, RULES);
  const values = samplesOf('higuchiDimension', data, 2 * lags);
  const lengths = curveLengths(values, lags);
  const period = lengths.indexOf(0) + 1;
  if (period > 0) {
    const cause = period === 1 ? 'is constant' : `repeats every ${period} samples`;
    throw new RangeError(`higuchiDimension: the series ${cause}, so its curve has no length at that lag.`);
  }
  return -logSlope(lengths);
}

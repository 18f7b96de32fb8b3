import { checkpoint, dot, is, mean, readOptions, SimdModule, tabulate } from '@bochner/numerics';
import { binaries } from '../generated/variation.js';
import type { SeriesInput } from '../series.js';
import { samplesOf } from './samples.js';

const simd = new SimdModule<{
  addVariation(x: number, count: number, lag: number, sums: number, period: number): void;
}>(binaries);

// With fewer running sums than this, each would wait for its own last addition.
const FEWEST_SUMS = 64;

/** For each lag, the length of the curve through every lag-th sample, in Higuchi's normalisation, averaged over its starts. */
function curveLengths(values: Float64Array, maxLag: number): Float64Array {
  const { length } = values;
  const [x, sums] = simd.scratch(length + 1, FEWEST_SUMS + 2 * maxLag);
  x.set(values);
  return tabulate(maxLag, (index) => {
    checkpoint();
    const lag = index + 1;
    const period = 2 * lag * Math.ceil(FEWEST_SUMS / (2 * lag));
    // A step of zero makes their number even.
    x[length] = x[length - lag];
    sums.fill(0, 0, period);
    simd.functions.addVariation(x.byteOffset, 2 * Math.ceil((length - lag) / 2), lag, sums.byteOffset, period);
    let total = 0;
    for (let start = 0; start < lag; start++) {
      const steps = Math.floor((length - 1 - start) / lag);
      for (let at = start; at < period; at += lag) total += sums[at] / steps;
    }
    return (total * (length - 1)) / lag ** 3;
  });
}

/**
 * Higuchi's fractal dimension: minus the slope of the curve's log length against the log of the lag, for lags 1 to
 * `maxLag` (default 10). It is 1 for a smooth curve, 1.5 for a random walk and 2 for white noise.
 */
export function higuchiDimension(data: SeriesInput, options: { maxLag?: number } = {}): number {
  const { maxLag } = readOptions('higuchiDimension', options, { maxLag: is.integer(2).or(10) });
  const values = samplesOf('higuchiDimension', data, 2 * maxLag);
  const lengths = curveLengths(values, maxLag);
  const period = lengths.indexOf(0) + 1;
  if (period > 0) {
    const cause = period === 1 ? 'is constant' : `repeats every ${period} samples`;
    throw new RangeError(`higuchiDimension: the series ${cause}, so its curve has no length at that lag.`);
  }
  const logLags = tabulate(maxLag, (index) => Math.log(index + 1));
  const middle = mean(logLags);
  const centred = logLags.map((log) => log - middle);
  return -dot(centred, lengths.map(Math.log)) / dot(centred, centred);
}

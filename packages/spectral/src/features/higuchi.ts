import { checkpoint, dot, is, mean, readOptions, tabulate } from '@bochner/numerics';
import type { SeriesInput } from '../series.js';
import { samplesOf } from './samples.js';

/** The sum of |x(t + lag) − x(t)| over t = first, first + stride, … */
function variation(x: Float64Array, lag: number, first: number, stride: number): number {
  const step = (t: number): number => Math.abs(x[t + lag] - x[t]);
  const end = x.length - lag;
  let total = 0;
  let t = first;
  for (; t + 3 * stride < end; t += 4 * stride)
    total += step(t) + step(t + stride) + (step(t + 2 * stride) + step(t + 3 * stride));
  for (; t < end; t += stride) total += step(t);
  return total;
}

/** The length of the curve through every `lag`-th sample, in Higuchi's normalisation, averaged over where it starts. */
function curveLength(values: Float64Array, lag: number): number {
  checkpoint();
  const { length } = values;
  // The curves that start before `longer` have one more step than the rest, so all are summed at once and those mended.
  const [steps, longer] = [Math.floor(length / lag) - 1, length % lag];
  let total = variation(values, lag, 0, 1);
  for (let first = 0; first < longer; first++) total -= variation(values, lag, first, lag) / (steps + 1);
  return (total * (length - 1)) / steps / lag ** 3;
}

/**
 * Higuchi's fractal dimension: minus the slope of the curve's log length against the log of the lag, for lags 1 to
 * `maxLag` (default 10). It is 1 for a smooth curve, 1.5 for a random walk and 2 for white noise.
 */
export function higuchiDimension(data: SeriesInput, options: { maxLag?: number } = {}): number {
  const { maxLag } = readOptions('higuchiDimension', options, { maxLag: is.integer(2).or(10) });
  const values = samplesOf('higuchiDimension', data, 2 * maxLag);
  const lengths = tabulate(maxLag, (index) => curveLength(values, index + 1));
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

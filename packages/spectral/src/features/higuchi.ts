import { checkpoint, dot, is, mean, readOptions, tabulate } from '@bochner/numerics';
import type { SeriesInput } from '../series.js';
import { samplesOf } from './samples.js';

/** The length of the curve through every `lag`-th sample, in Higuchi's normalisation, averaged over where it starts. */
function curveLength(values: Float64Array, lag: number): number {
  checkpoint();
  const { length } = values;
  // The curves that start before `longer` have one more step than the rest.
  const [steps, longer] = [Math.floor(length / lag) - 1, length % lag];
  let [ofLonger, ofShorter] = [0, 0];
  for (let first = 0; first < length - lag; first += lag) {
    let t = first;
    for (; t < first + longer; t++) ofLonger += Math.abs(values[t + lag] - values[t]);
    for (const end = Math.min(first + lag, length - lag); t < end; t++)
      ofShorter += Math.abs(values[t + lag] - values[t]);
  }
  return ((ofLonger / (steps + 1) + ofShorter / steps) * (length - 1)) / lag ** 3;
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

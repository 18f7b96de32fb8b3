// An autoregression finds the frequency of a tone that outlasts the record, but not its power: that hangs on a pole's
// distance from the unit circle, which the data cannot tell. The record's own amplitude can.
import { dot, realFft, sum, tabulate } from '@bochner/numerics';
import type { Source } from '../bayesian/observations.js';
import { windowValues } from '../classical/windows.js';
import { removeTrend } from '../detrend.js';

const PADDING = 4;
const MOST_SAMPLES = 2 ** 20;

export interface ToneMeter {
  /** The variance of the best sinusoid at each of a fine grid of frequencies from 0 to ½. */
  variances: Float64Array;
  /** The bandwidth within which noise is taken for part of a tone, in cycles per sample. */
  bandwidth: number;
}

export function toneMeter({ series, trend }: Source): ToneMeter {
  const values = removeTrend(series.values.subarray(0, MOST_SAMPLES), trend);
  const taper = windowValues('hann', { length: values.length }).map((weight, t) =>
    Number.isNaN(values[t]) ? 0 : weight,
  );
  const frame = new Float64Array(2 ** Math.ceil(Math.log2(PADDING * values.length)));
  frame.set(taper.map((weight, t) => weight && weight * values[t]));
  const [transform, gain] = [realFft(frame), sum(taper) ** 2];
  return {
    variances: tabulate(
      frame.length / 2 + 1,
      (bin) => (2 * (transform[2 * bin] ** 2 + transform[2 * bin + 1] ** 2)) / gain,
    ),
    bandwidth: dot(taper, taper) / gain,
  };
}

/** A draw of the variance of the tone at `frequency`, given the one-sided density of the noise there and a standard normal. */
export function toneVariance(
  { variances, bandwidth }: ToneMeter,
  frequency: number,
  noise: number,
  normal: number,
): number {
  const position = Math.min(variances.length - 1, 2 * frequency * (variances.length - 1));
  const measured = Math.max(variances[Math.floor(position)], variances[Math.ceil(position)]);
  return (Math.sqrt(measured) + Math.sqrt((noise * bandwidth) / 2) * normal) ** 2;
}

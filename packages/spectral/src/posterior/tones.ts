// An autoregression finds the frequency of a tone that outlasts the record, but not its power: that hangs on a pole's
// distance from the unit circle, which the data cannot tell. The record's own amplitude can.
import type { SeriesSource } from '../bayesian/observations.js';
import { type PaddedPeriodogram, paddedPeriodogram } from '../classical/padded-periodogram.js';
import { removeTrend } from '../detrend.js';

const PADDING = 4;
const MOST_SAMPLES = 2 ** 20;

export function toneMeter({ series, trend }: SeriesSource): PaddedPeriodogram {
  return paddedPeriodogram(removeTrend(series.values.subarray(0, MOST_SAMPLES), trend), PADDING);
}

/** A draw of the variance of the tone at `frequency`, given the one-sided density of the noise there and a standard normal. */
export function toneVariance(
  { variances, bandwidth }: PaddedPeriodogram,
  frequency: number,
  noise: number,
  normal: number,
): number {
  const position = Math.min(variances.length - 1, 2 * frequency * (variances.length - 1));
  const measured = Math.max(variances[Math.floor(position)], variances[Math.ceil(position)]);
  return (Math.sqrt(measured) + Math.sqrt((noise * bandwidth) / 2) * normal) ** 2;
}

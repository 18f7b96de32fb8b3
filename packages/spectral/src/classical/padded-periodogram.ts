import { dot, sum } from '@bochner/numerics';
import { squaredTransform } from './segment.js';
import { taperOf } from './windows.js';

export interface PaddedPeriodogram {
  /** The variance of the best sinusoid at each of a fine grid of frequencies from 0 to ½. */
  variances: Float64Array;
  /** The bandwidth within which noise is taken for part of a tone, in cycles per sample. */
  bandwidth: number;
}

/** Under a Hann taper that is zero in the gaps, on a grid at least `padding` times as fine as the Fourier frequencies. */
export function paddedPeriodogram(values: Float64Array, padding: number): PaddedPeriodogram {
  const [taper, filled] = [taperOf('hann', values.length), values.slice()];
  for (let t = 0; t < values.length; t++) if (Number.isNaN(values[t])) taper[t] = filled[t] = 0;
  const nfft = 2 ** Math.ceil(Math.log2(padding * values.length));
  const variances = squaredTransform(filled, { taper, detrend: 'none', nfft }).slice();
  const gain = sum(taper) ** 2;
  for (let bin = 0; bin < variances.length; bin++) variances[bin] *= 2 / gain;
  return { variances, bandwidth: dot(taper, taper) / gain };
}

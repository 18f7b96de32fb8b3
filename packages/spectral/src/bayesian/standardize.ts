import { extent } from '@bochner/numerics';
import { type Detrend, fitTrend, type Trend } from '../detrend.js';

export interface Standardized {
  /** (sample − trend) / scale. */
  values: Float64Array;
  trend: Trend;
  scale: number;
}

/** Removes the trend and scales to unit variance. */
export function standardize(caller: string, samples: Float64Array, detrend: Detrend): Standardized {
  const [low, high] = extent(samples);
  if (low === high)
    throw new RangeError(`${caller}: the series is constant (every value is ${low}), so it has no spectrum.`);
  if (high - low < 1e-140)
    throw new RangeError(`${caller}: the series spans only ${high - low}, too little to square. Rescale it.`);
  const trend = fitTrend(samples, detrend);
  const values = new Float64Array(samples.length);
  let squares = 0;
  for (let i = 0; i < values.length; i++) squares += (values[i] = samples[i] - trend.level - trend.slope * i) ** 2;
  const scale = Math.sqrt(squares / values.length);
  for (let i = 0; i < values.length; i++) values[i] /= scale;
  return { values, trend, scale };
}

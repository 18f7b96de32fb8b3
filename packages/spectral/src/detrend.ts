import { allocate, mean } from '@bochner/numerics';
import { countMissing } from './series.js';

export const DETRENDS = ['none', 'constant', 'linear'] as const;
export type Detrend = (typeof DETRENDS)[number];

/** The line `level + slope · index`. */
export interface Trend {
  level: number;
  slope: number;
}

/** The least-squares trend of the samples that are not missing. */
export function fitTrend(values: Float64Array, detrend: Detrend): Trend {
  if (detrend === 'none') return { level: 0, slope: 0 };
  const plain = detrend === 'constant' ? mean(values) : NaN;
  if (!Number.isNaN(plain)) return { level: plain, slope: 0 };
  let count = 0;
  let total = 0;
  let indexTotal = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    count++;
    total += values[i];
    indexTotal += i;
  }
  const [average, middle] = [total / count, indexTotal / count];
  if (detrend === 'constant' || count < 2) return { level: average, slope: 0 };
  let covariance = 0;
  let spread = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    covariance += (i - middle) * (values[i] - average);
    spread += (i - middle) * (i - middle);
  }
  const slope = covariance / spread;
  return { level: average - slope * middle, slope };
}

/** The sum of the squared distances from the trend of the samples that are not missing. */
export function squaresAbout(values: Float64Array, { level, slope }: Trend): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    const distance = values[i] - level - slope * i;
    if (!Number.isNaN(distance)) total += distance * distance;
  }
  return total;
}

/** The mean of those squares. */
export function meanSquare(values: Float64Array, trend: Trend = { level: 0, slope: 0 }): number {
  return squaresAbout(values, trend) / (values.length - countMissing(values));
}

/** (values − trend) / scale. */
export function removeTrend(values: Float64Array, { level, slope }: Trend, scale = 1): Float64Array {
  const rest = allocate(values.length);
  const factor = 1 / scale;
  for (let i = 0; i < rest.length; i++) rest[i] = (values[i] - level - slope * i) * factor;
  return rest;
}

import { allocate, mean } from '@bochner/numerics';
import { countMissing, hasGaps } from './series.js';

/** In the order of the number of terms that each removes. */
export const DETRENDS = ['none', 'constant', 'linear'] as const;
/** What is taken off a series first: nothing, its mean, or its least-squares line. */
export type Detrend = (typeof DETRENDS)[number];

/** The line `level + slope · index`. */
export interface Trend {
  level: number;
  slope: number;
}

/** The number of the samples that are not missing, the mean of their indices, and those indices' sum of squares about it. */
export function timesPresent(values: Float64Array): { count: number; middle: number; spread: number } {
  const { length } = values;
  const centre = (length - 1) / 2;
  let [count, total, squares] = [length, 0, (length * (length * length - 1)) / 12];
  if (hasGaps(values)) {
    [count, squares] = [0, 0];
    for (let i = 0; i < length; i++) {
      if (Number.isNaN(values[i])) continue;
      count++;
      total += i - centre;
      squares += (i - centre) * (i - centre);
    }
  }
  return { count, middle: centre + total / count, spread: squares - (total * total) / count };
}

function meanPresent(values: Float64Array): number {
  const plain = mean(values);
  if (!Number.isNaN(plain)) return plain;
  let total = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) total += values[i];
  return total / (values.length - countMissing(values));
}

/** The least-squares trend of the samples that are not missing. */
export function fitTrend(values: Float64Array, detrend: Detrend): Trend {
  const average = detrend === 'none' ? 0 : meanPresent(values);
  if (detrend !== 'linear') return { level: average, slope: 0 };
  const { count, middle, spread } = timesPresent(values);
  let covariance = 0;
  for (let i = 0; i < values.length; i++)
    if (!Number.isNaN(values[i])) covariance += (i - middle) * (values[i] - average);
  const slope = count > 1 ? covariance / spread : 0;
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

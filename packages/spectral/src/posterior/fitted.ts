import type { SeriesSource } from '../bayesian/observations.js';
import type { ArmaDraws } from './filters.js';

/** What the summaries of a posterior are made from. */
export interface Fitted {
  readonly draws: ArmaDraws;
  readonly sources: readonly SeriesSource[];
  readonly warnings: readonly string[];
}

/** One row of the draws' coefficients, less its trailing zeros. */
export function coefficientsOf(draws: ArmaDraws, part: 'ar' | 'ma', draw: number): Float64Array {
  const order = draws[part]?.shape[1] ?? 0;
  const row = draws[part]?.data.subarray(draw * order, (draw + 1) * order) ?? new Float64Array(0);
  let length = order;
  while (length > 0 && row[length - 1] === 0) length--;
  return length === order ? row : row.subarray(0, length);
}

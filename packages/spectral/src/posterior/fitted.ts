import type { Source } from '../bayesian/observations.js';
import type { Draws } from './filters.js';

/** What the summaries of a posterior are made from. */
export interface Fitted {
  readonly draws: Draws;
  readonly sources: readonly Source[];
  readonly warnings: readonly string[];
}

/** One row of the draws' coefficients, less its trailing zeros. */
export function coefficientsOf(draws: Draws, part: 'ar' | 'ma', draw: number): Float64Array {
  const order = draws[part]?.shape[1] ?? 0;
  const row = draws[part]?.data.subarray(draw * order, (draw + 1) * order) ?? new Float64Array(0);
  return row.subarray(0, row.findLastIndex((value) => value !== 0) + 1);
}

import { combineLeading } from '../../numerics/assembly/shared/combine-rows';

/** to[t] ← Σ weights[k] · values[t + k]. */
export function slide(values: usize, count: usize, weights: usize, taps: usize, to: usize): void {
  combineLeading(values, taps, 1, count, weights, to);
}

import { exp } from './shared/exp';

/** values ← e^(scale · values). */
export function exponentiate(values: usize, count: usize, scale: f64): void {
  const factor = f64x2.splat(scale);
  for (const end = values + (count << 3); values < end; values += 16) v128.store(values, exp(f64x2.mul(factor, v128.load(values))));
}

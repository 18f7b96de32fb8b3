import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';
import { lanesTotal } from '../../numerics/assembly/shared/lanes';

@inline function withTerm(total: v128, weights: usize, values: usize, levels: v128): v128 {
  return multiplyAdd(v128.load(weights), f64x2.sub(v128.load(values), levels), total);
}

/** Σ weight · (value − level), which is exactly 0 on a flat stretch. */
@inline function weighted(weights: usize, values: usize, count: i32, level: f64): f64 {
  const end = values + (count << 3), levels = f64x2.splat(level);
  let a = f64x2.splat(0), b = a, c = a, d = a;
  for (; values + 64 <= end; values += 64, weights += 64) {
    a = withTerm(a, weights, values, levels);
    b = withTerm(b, weights + 16, values + 16, levels);
    c = withTerm(c, weights + 32, values + 32, levels);
    d = withTerm(d, weights + 48, values + 48, levels);
  }
  for (; values + 16 <= end; values += 16, weights += 16) a = withTerm(a, weights, values, levels);
  const total = lanesTotal(f64x2.add(f64x2.add(a, b), f64x2.add(c, d)));
  return values < end ? total + load<f64>(weights) * (load<f64>(values) - level) : total;
}

/** The weighted mean about sample `centre`. The weights sum to 1, and are scaled up where an end cuts them short. */
@inline function meanAbout(weights: usize, reach: i32, values: usize, length: i32, centre: i32): f64 {
  const first = max(0, centre - reach), count = min(length, centre + reach + 1) - first, level = load<f64>(values + (centre << 3));
  weights += (first - centre + reach) << 3;
  const total = weighted(weights, values + (first << 3), count, level);
  if (count > 2 * reach) return level + total;
  let share = 0.0;
  for (let tap = 0; tap < count; tap++) share += load<f64>(weights + (tap << 3));
  return level + total / share;
}

/**
 * Writes `count` values at the times `start`, `start` + `step`, …, counted in `phases` to a sample. Row p of `table` has
 * the 2 · `reach` + 1 weights for a time that is p of those past a sample. Other times mix two rows.
 */
export function interpolate(table: usize, phases: i32, reach: i32, values: usize, length: i32, start: f64, step: f64, count: i32, to: usize): void {
  const rowBytes = (2 * reach + 1) << 3;
  for (let index = 0; index < count; index++) {
    const time = start + <f64>index * step, whole = <i32>time, mix = time - <f64>whole;
    const centre = min(whole / phases, length - 1), row = table + (whole - centre * phases) * rowBytes;
    const value = meanAbout(row, reach, values, length, centre);
    store<f64>(to + (index << 3), mix === 0 ? value : value + mix * (meanAbout(row + rowBytes, reach, values, length, centre) - value));
  }
}

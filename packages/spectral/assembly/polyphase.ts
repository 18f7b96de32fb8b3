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

@inline function withShared(total: v128, weight: v128, values: usize, levels: v128): v128 {
  return multiplyAdd(weight, f64x2.sub(v128.load(values), levels), total);
}

@inline function finish(to: usize, total: v128, weight: f64, last: usize, levels: v128): void {
  const level = f64x2.extract_lane(levels, 0);
  store<f64>(to, level + (lanesTotal(total) + weight * (load<f64>(last) - level)));
}

/**
 * The same for 4 · `count` values far from the ends, where `start` and `step` are whole and `count` is a multiple of
 * `phases`. Values that lie `count` apart then share their weights.
 */
export function interpolateInFours(table: usize, phases: i32, reach: i32, values: usize, start: i32, step: i32, count: i32, to: usize): void {
  const rowBytes = (2 * reach + 1) << 3, apart = ((count / phases) * step) << 3, middle = reach << 3, quarter = count << 3;
  const skip = (step / phases) << 3, advance = step % phases;
  let first = values + ((start / phases) << 3) - middle, phase = start % phases;
  for (const end = to + quarter; to < end; to += 8) {
    const levelA = v128.load64_splat(first + middle), levelB = v128.load64_splat(first + middle + apart);
    const levelC = v128.load64_splat(first + middle + 2 * apart), levelD = v128.load64_splat(first + middle + 3 * apart);
    let a = f64x2.splat(0), b = a, c = a, d = a, at = first, weights = table + phase * rowBytes;
    const stop = first + 2 * middle;
    do {
      const weight = v128.load(weights);
      a = withShared(a, weight, at, levelA);
      b = withShared(b, weight, at + apart, levelB);
      c = withShared(c, weight, at + 2 * apart, levelC);
      d = withShared(d, weight, at + 3 * apart, levelD);
      weights += 16;
      at += 16;
    } while (at < stop);
    const weight = load<f64>(weights);
    finish(to, a, weight, at, levelA);
    finish(to + quarter, b, weight, at + apart, levelB);
    finish(to + 2 * quarter, c, weight, at + 2 * apart, levelC);
    finish(to + 3 * quarter, d, weight, at + 3 * apart, levelD);
    phase += advance;
    const carry = <i32>(phase >= phases);
    first += skip + (carry << 3);
    phase -= carry * phases;
  }
}

// Loops over the values of binary files.

/**
 * shift + gain · value, for whole numbers that lie `stride` bytes apart. `low` and `high` say which of 16 bytes make up two
 * neighbours as 32-bit integers. It reads and writes in eights.
 */
export function widen(from: usize, stride: usize, count: usize, low: i32, high: i32, gain: f64, shift: f64, to: usize): void {
  const gains = f64x2.splat(gain), shifts = f64x2.splat(shift), picks = i32x4.replace_lane(i32x4.splat(low), 1, high);
  const step = stride << 1;
  for (const end = to + (count << 3); to < end; from += 4 * step, to += 64) {
    v128.store(to, widened(from, picks, gains, shifts));
    v128.store(to, widened(from + step, picks, gains, shifts), 16);
    v128.store(to, widened(from + 2 * step, picks, gains, shifts), 32);
    v128.store(to, widened(from + 3 * step, picks, gains, shifts), 48);
  }
}

@inline function widened(from: usize, picks: v128, gains: v128, shifts: v128): v128 {
  return f64x2.add(shifts, f64x2.mul(gains, f64x2.convert_low_i32x4_s(v128.swizzle(v128.load(from), picks))));
}

@inline function lower(least: v128, values: v128, floor: v128): v128 {
  return f64x2.pmin(least, v128.or(values, f64x2.le(values, floor)));
}

/** The least of the values above `floor`, in eights. A comparison's mask is NaN, and those are passed over. */
export function leastAbove(values: usize, count: usize, floor: f64): f64 {
  const floors = f64x2.splat(floor);
  let a = f64x2.splat(Infinity), b = a, c = a, d = a;
  for (const end = values + (count << 3); values < end; values += 64) {
    a = lower(a, v128.load(values), floors);
    b = lower(b, v128.load(values, 16), floors);
    c = lower(c, v128.load(values, 32), floors);
    d = lower(d, v128.load(values, 48), floors);
  }
  const least = f64x2.pmin(f64x2.pmin(a, b), f64x2.pmin(c, d));
  return min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1));
}

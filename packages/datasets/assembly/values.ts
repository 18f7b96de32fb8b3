// Loops over the values of binary files.

@inline function widen<Stored>(from: usize, stride: usize, count: usize, gain: f64, shift: f64, to: usize): void {
  const gains = f64x2.splat(gain), shifts = f64x2.splat(shift);
  for (const end = to + (count << 3); to < end; from += 2 * stride, to += 16) {
    const pair = i32x4.replace_lane(i32x4.splat(<i32>load<Stored>(from)), 1, <i32>load<Stored>(from + stride));
    v128.store(to, f64x2.add(shifts, f64x2.mul(gains, f64x2.convert_low_i32x4_s(pair))));
  }
}

/** shift + gain · value, for bytes that lie `stride` apart. An odd count reads one more. */
export function u1(from: usize, stride: usize, count: usize, gain: f64, shift: f64, to: usize): void {
  widen<u8>(from, stride, count, gain, shift, to);
}

/** The same for 16-bit integers. */
export function i2(from: usize, stride: usize, count: usize, gain: f64, shift: f64, to: usize): void {
  widen<i16>(from, stride, count, gain, shift, to);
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

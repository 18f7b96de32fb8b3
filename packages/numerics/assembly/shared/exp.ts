import { multiplyAdd } from './arithmetic';

// log₂ e; the constant that rounds to an integer and leaves it, biased, in the low bits; −ln 2 in two parts; the limits.
const CONSTANTS = memory.data<f64>([Math.LOG2E, 6755399441056767, -0.6931471803691238, -1.9082149292705877e-10, -709, 710]);
// 1/12!, 1/11!, …, 1/0!.
const SERIES = memory.data<f64>([
  1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 0.5, 1, 1,
]);

@inline function horner(total: v128, x: v128, index: usize): v128 {
  return multiplyAdd(total, x, v128.load64_splat(SERIES + 8 * index));
}

/** eˣ to a few units in the last place. Below about e⁻⁷⁰⁹ it is 0. */
@inline export function exp(x: v128): v128 {
  x = f64x2.pmin(f64x2.pmax(x, v128.load64_splat(CONSTANTS, 32)), v128.load64_splat(CONSTANTS, 40));
  const rounder = v128.load64_splat(CONSTANTS, 8);
  const biased = multiplyAdd(x, v128.load64_splat(CONSTANTS), rounder);
  const whole = f64x2.sub(biased, rounder);
  const r = multiplyAdd(whole, v128.load64_splat(CONSTANTS, 24), multiplyAdd(whole, v128.load64_splat(CONSTANTS, 16), x));
  // The even and the odd terms form two chains, which run side by side.
  const square = f64x2.mul(r, r);
  const even = horner(horner(horner(horner(horner(horner(v128.load64_splat(SERIES), square, 2), square, 4), square, 6), square, 8), square, 10), square, 12);
  const odd = horner(horner(horner(horner(horner(v128.load64_splat(SERIES, 8), square, 3), square, 5), square, 7), square, 9), square, 11);
  return f64x2.mul(multiplyAdd(odd, r, even), i64x2.shl(biased, 52));
}

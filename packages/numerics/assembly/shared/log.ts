import { multiplyAdd } from './arithmetic';

// 2⁵², whose low bits take a whole number; √½; ln 2; the largest number.
const CONSTANTS = memory.data<f64>([4503599627370496, Math.SQRT1_2, Math.LN2, 1.7976931348623157e308]);
const SERIES = memory.data<f64>([2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2]);

/** ln(1 + x) for x ≥ 0, to a few units in the last place. */
@inline export function log1p(x: v128): v128 {
  const one = f64x2.splat(1), magic = v128.load64_splat(CONSTANTS);
  x = f64x2.pmin(x, v128.load64_splat(CONSTANTS, 24));
  const whole = f64x2.add(one, x);
  const exponent = i64x2.shr_u(i64x2.sub(whole, v128.load64_splat(CONSTANTS, 8)), 52);
  // The mantissa less 1. Where that is x itself, x has more digits.
  const excess = v128.bitselect(x, f64x2.sub(i64x2.sub(whole, i64x2.shl(exponent, 52)), one), i64x2.eq(exponent, i64x2.splat(0)));
  const s = f64x2.div(excess, f64x2.add(excess, f64x2.add(one, one))), square = f64x2.mul(s, s);
  let total = v128.load64_splat(SERIES);
  for (let at: usize = 8; at < 80; at += 8) total = multiplyAdd(total, square, v128.load64_splat(SERIES + at));
  return multiplyAdd(f64x2.sub(v128.or(exponent, magic), magic), v128.load64_splat(CONSTANTS, 16), f64x2.mul(s, total));
}

import { multiplyAdd } from './arithmetic';

// x is a whole number of steps of ln 2/256 and a rest. The steps give a power of two and an entry of this table.
const ROOTS = memory.data(8 * 256, 8);
for (let step = 0; step < 256; step++) store<f64>(ROOTS + 8 * step, Math.exp2(<f64>step / 256));

// Steps in 1; the constant that rounds to an integer and leaves it, biased, in the low bits; minus a step in two parts; the limits.
const CONSTANTS = memory.data<f64>([256 * Math.LOG2E, 6755399441055744 + 256 * 1023, -0.6931471803691238 / 256, -1.9082149292705877e-10 / 256, -709, 710]);
const SERIES = memory.data<f64>([1.0 / 24, 1.0 / 6, 0.5]);

/** eˣ to a few units in the last place. Below about e⁻⁷⁰⁸ it is 0. */
@inline export function exp(x: v128): v128 {
  x = f64x2.pmin(f64x2.pmax(x, v128.load64_splat(CONSTANTS, 32)), v128.load64_splat(CONSTANTS, 40));
  const rounder = v128.load64_splat(CONSTANTS, 8);
  const biased = multiplyAdd(x, v128.load64_splat(CONSTANTS), rounder);
  const steps = f64x2.sub(biased, rounder);
  const r = multiplyAdd(steps, v128.load64_splat(CONSTANTS, 24), multiplyAdd(steps, v128.load64_splat(CONSTANTS, 16), x));
  const higher = multiplyAdd(multiplyAdd(r, v128.load64_splat(SERIES), v128.load64_splat(SERIES, 8)), r, v128.load64_splat(SERIES, 16));
  const first = v128.load64_zero(ROOTS + (<usize>i8x16.extract_lane_u(biased, 0) << 3));
  const root = v128.load64_lane(ROOTS + (<usize>i8x16.extract_lane_u(biased, 8) << 3), first, 1);
  return f64x2.mul(multiplyAdd(multiplyAdd(f64x2.mul(r, r), higher, r), root, root), i64x2.shl(i64x2.shr_u(biased, 8), 52));
}

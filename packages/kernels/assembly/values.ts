import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';
import { exp } from '../../numerics/assembly/shared/exp';
import { one, timesSignOf } from './shared/angle';

/**
 * values ← a · erf(b · values) + c, with the derivatives in `slopes`. `table` has six Taylor coefficients about each of
 * the nodes, `perUnit` to a unit from −`reach` to `reach`.
 */
export function applyErf(values: usize, slopes: usize, count: usize, table: usize, perUnit: f64, reach: f64, a: f64, b: f64, c: f64): void {
  const high = f64x2.splat(reach), low = f64x2.splat(-reach), density = f64x2.splat(perUnit), spacing = f64x2.splat(1 / perUnit);
  // Adding this rounds to a whole number, and leaves the node's index in the low bits.
  const rounder = f64x2.splat(6755399441055744 + reach * perUnit);
  const last = <u32>(2 * reach * perUnit);
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    const x = f64x2.pmin(f64x2.pmax(f64x2.mul(f64x2.splat(b), v128.load(values + offset)), low), high);
    const biased = multiplyAdd(x, density, rounder);
    const h = f64x2.sub(x, f64x2.mul(f64x2.sub(biased, rounder), spacing));
    const first = table + 48 * min(<u32>i32x4.extract_lane(biased, 0), last);
    const second = table + 48 * min(<u32>i32x4.extract_lane(biased, 2), last);
    let slope = v128.load64_lane(second, v128.load64_zero(first, 40), 1, 40);
    let value = multiplyAdd(slope, h, v128.load64_lane(second, v128.load64_zero(first, 32), 1, 32));
    slope = multiplyAdd(slope, h, value);
    value = multiplyAdd(value, h, v128.load64_lane(second, v128.load64_zero(first, 24), 1, 24));
    slope = multiplyAdd(slope, h, value);
    value = multiplyAdd(value, h, v128.load64_lane(second, v128.load64_zero(first, 16), 1, 16));
    slope = multiplyAdd(slope, h, value);
    value = multiplyAdd(value, h, v128.load64_lane(second, v128.load64_zero(first, 8), 1, 8));
    slope = multiplyAdd(slope, h, value);
    value = multiplyAdd(value, h, v128.load64_lane(second, v128.load64_zero(first), 1));
    v128.store(values + offset, multiplyAdd(f64x2.splat(a), value, f64x2.splat(c)));
    v128.store(slopes + offset, f64x2.mul(f64x2.splat(a * b), slope));
  }
}

/** values ← a · tanh(b · values) + c. */
export function applyTanh(values: usize, slopes: usize, count: usize, a: f64, b: f64, c: f64): void {
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    v128.store(slopes + offset, exp(f64x2.mul(f64x2.splat(-2 * abs(b)), f64x2.abs(v128.load(values + offset)))));
  }
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    const x = f64x2.mul(f64x2.splat(b), v128.load(values + offset)), square = f64x2.mul(x, x), decayed = v128.load(slopes + offset);
    const inverse = f64x2.div(one(), f64x2.add(one(), decayed));
    const far = timesSignOf(f64x2.mul(f64x2.sub(one(), decayed), inverse), x);
    // Near zero that difference has lost its digits.
    const near = f64x2.mul(x, multiplyAdd(multiplyAdd(square, f64x2.splat(2.0 / 15), f64x2.splat(-1.0 / 3)), square, one()));
    const value = v128.bitselect(near, far, f64x2.lt(square, f64x2.splat(3e-5)));
    v128.store(values + offset, multiplyAdd(f64x2.splat(a), value, f64x2.splat(c)));
    v128.store(slopes + offset, f64x2.mul(f64x2.mul(f64x2.splat(4 * a * b), decayed), f64x2.mul(inverse, inverse)));
  }
}

/** values ← a · min(values, 0) + b · max(values, 0). */
export function applyPiecewiseLinear(values: usize, slopes: usize, count: usize, a: f64, b: f64): void {
  const below = f64x2.splat(a), above = f64x2.splat(b), zero = f64x2.splat(0);
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    const x = v128.load(values + offset), slope = v128.bitselect(above, below, f64x2.gt(x, zero));
    v128.store(values + offset, f64x2.mul(x, slope));
    v128.store(slopes + offset, slope);
  }
}

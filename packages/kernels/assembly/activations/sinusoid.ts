import { multiplyAdd } from '../../../numerics/assembly/shared/arithmetic';
import { exp } from '../../../numerics/assembly/shared/exp';
import { one } from '../shared/angle';
import { Sweep, sweepWith, termProduct } from '../shared/sweep';

// The first terms sum to t, and the second are their exponentials. With u = b · covariance,
// the value is a e^(t + u) − c e^(t − u). For a small u the two would cancel, so there a series gives their difference.
const CONSTANTS = memory.data<f64>([1e-3, 2.0 / 3, 1.0 / 3, f64.MIN_NORMAL_VALUE]);

@unmanaged class Sinusoid {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    v128.store(carry, exp(f64x2.add(f64x2.add(v128.load(row), v128.load(column)), f64x2.abs(f64x2.mul(b, covariance)))));
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    // The two multiply to e^2t, and a division is cheaper than a second exponential.
    const larger = v128.load(carry), middle = termProduct(row, column, 1), u = f64x2.mul(b, covariance);
    const smaller = f64x2.mul(middle, f64x2.div(middle, f64x2.pmax(larger, v128.load64_splat(CONSTANTS, 24))));
    const isNegative = f64x2.lt(u, f64x2.splat(0)), isSmall = f64x2.lt(f64x2.abs(u), v128.load64_splat(CONSTANTS));
    const falling = v128.bitselect(larger, smaller, isNegative);
    const rising = f64x2.mul(a, v128.bitselect(smaller, larger, v128.xor(isNegative, isSmall)));
    const series = multiplyAdd(multiplyAdd(multiplyAdd(v128.load64_splat(CONSTANTS, 16), u, v128.load64_splat(CONSTANTS, 8)), u, one()), u, one());
    const difference = v128.and(f64x2.mul(f64x2.mul(f64x2.add(u, u), falling), series), isSmall);
    v128.store(carry, multiplyAdd(a, difference, f64x2.sub(rising, f64x2.mul(c, falling))));
    return f64x2.mul(b, multiplyAdd(a, difference, f64x2.add(rising, f64x2.mul(c, falling))));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return v128.load(carry);
  }
}

export function sinusoid(sweep: Sweep): void {
  sweepWith<Sinusoid>(sweep);
}

import { multiplyAdd } from '../../../numerics/assembly/shared/arithmetic';
import { exp } from '../../../numerics/assembly/shared/exp';
import { one } from '../shared/angle';
import { Sweep, sweepWith } from '../shared/sweep';

// For sinusoids and exponentials: with the two terms' sum t, the value is a e^(t + b · covariance) − c e^(t − b · covariance).
// For a small covariance the two would cancel. The carry then holds the second twice, and their difference by its series.
const CONSTANTS = memory.data<f64>([1e-3, 2.0 / 3, 1.0 / 3]);

@unmanaged class Exponentials {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    const both = f64x2.add(v128.load(row), v128.load(column)), u = f64x2.mul(b, covariance);
    const falling = exp(f64x2.sub(both, u)), isSmall = f64x2.lt(f64x2.abs(u), v128.load64_splat(CONSTANTS));
    const series = multiplyAdd(multiplyAdd(multiplyAdd(v128.load64_splat(CONSTANTS, 16), u, v128.load64_splat(CONSTANTS, 8)), u, one()), u, one());
    v128.store(carry, v128.bitselect(falling, exp(f64x2.add(both, u)), isSmall));
    v128.store(carry, falling, 16);
    v128.store(carry, v128.and(f64x2.mul(f64x2.mul(f64x2.add(u, u), falling), series), isSmall), 32);
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    return f64x2.mul(b, multiplyAdd(a, v128.load(carry, 32), f64x2.add(f64x2.mul(a, v128.load(carry)), f64x2.mul(c, v128.load(carry, 16)))));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return multiplyAdd(a, v128.load(carry, 32), f64x2.sub(f64x2.mul(a, v128.load(carry)), f64x2.mul(c, v128.load(carry, 16))));
  }
}

export function exponentials(sweep: Sweep): void {
  sweepWith<Exponentials>(sweep);
}

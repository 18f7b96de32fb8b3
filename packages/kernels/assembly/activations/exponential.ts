import { multiplyAdd } from '../../../numerics/assembly/shared/arithmetic';
import { exp } from '../../../numerics/assembly/shared/exp';
import { Sweep, sweepWith } from '../shared/sweep';

// With the two terms' sum t, the value is a e^(t + b · covariance).
@unmanaged class Exponential {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    v128.store(carry, exp(multiplyAdd(b, covariance, f64x2.add(v128.load(row), v128.load(column)))));
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    return f64x2.mul(b, f64x2.mul(a, v128.load(carry)));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return f64x2.mul(a, v128.load(carry));
  }
}

export function exponential(sweep: Sweep): void {
  sweepWith<Exponential>(sweep);
}

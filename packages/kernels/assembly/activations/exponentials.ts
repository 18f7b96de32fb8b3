import { multiplyAdd, multiplySubtract } from '../../../numerics/assembly/shared/arithmetic';
import { exp } from '../../../numerics/assembly/shared/exp';
import { Sweep, sweepWith } from '../shared/sweep';

// For sinusoids and exponentials: with the two terms' sum t, the value is a e^(t + b · covariance) − c e^(t − b · covariance).
@unmanaged class Exponentials {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    const both = f64x2.add(v128.load(row), v128.load(column));
    v128.store(carry, exp(multiplyAdd(b, covariance, both)));
    v128.store(carry, exp(multiplySubtract(b, covariance, both)), 16);
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    return f64x2.mul(b, multiplyAdd(c, v128.load(carry, 16), f64x2.mul(a, v128.load(carry))));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return multiplySubtract(c, v128.load(carry, 16), f64x2.mul(a, v128.load(carry)));
  }
}

export function exponentials(sweep: Sweep): void {
  sweepWith<Exponentials>(sweep);
}

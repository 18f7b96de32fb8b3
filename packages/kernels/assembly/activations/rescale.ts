import { Sweep, sweepWith, termProduct } from '../shared/sweep';

// Multiplies by a and by each input's term, as layer normalisation does.
@unmanaged class Rescale {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    v128.store(carry, termProduct(row, column, 0));
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    return f64x2.mul(a, v128.load(carry));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return f64x2.mul(slope, covariance);
  }
}

export function rescale(sweep: Sweep): void {
  sweepWith<Rescale>(sweep);
}

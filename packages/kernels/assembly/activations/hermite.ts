import { multiplyAdd } from '../../../numerics/assembly/shared/arithmetic';
import { one } from '../shared/angle';
import { Sweep, sweepWith, termProduct } from '../shared/sweep';

// The value is a Σ hₖ h′ₖ ρᵏ. Terms: 1/√q, then an even number of Hermite coefficients.
@unmanaged class Hermite {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    const rho = f64x2.pmax(f64x2.pmin(f64x2.mul(covariance, termProduct(row, column, 0)), one()), f64x2.neg(one()));
    const square = f64x2.mul(rho, rho);
    // Horner's rule in ρ² on the even and the odd terms, each with its derivative.
    let even = f64x2.splat(0), odd = even, evenSlope = even, oddSlope = even;
    for (let offset = termBytes - 16; offset > 0; offset -= 32) {
      oddSlope = multiplyAdd(oddSlope, square, odd);
      evenSlope = multiplyAdd(evenSlope, square, even);
      odd = multiplyAdd(odd, square, f64x2.mul(v128.load(row + offset), v128.load(column + offset)));
      even = multiplyAdd(even, square, f64x2.mul(v128.load(row + offset - 16), v128.load(column + offset - 16)));
    }
    v128.store(carry, multiplyAdd(rho, odd, even));
    v128.store(carry, multiplyAdd(f64x2.add(rho, rho), multiplyAdd(rho, oddSlope, evenSlope), odd), 16);
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    return f64x2.mul(f64x2.mul(a, termProduct(row, column, 0)), v128.load(carry, 16));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return f64x2.mul(a, v128.load(carry));
  }
}

export function hermite(sweep: Sweep): void {
  sweepWith<Hermite>(sweep);
}

import { multiplySubtract } from '../../../numerics/assembly/shared/arithmetic';
import { angleOverSine, one, rightAngle, sineOf, timesSignOf, versineOf } from '../shared/angle';
import { Sweep, sweepWith, termProduct } from '../shared/sweep';

// The value is a · arcsin ρ, and the slope 0. Term: 1/√q.
@unmanaged class Sign {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    v128.store(carry, versineOf(f64x2.mul(covariance, termProduct(row, column, 0))));
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    return f64x2.splat(0);
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    const versine = v128.load(carry);
    const arcsine = timesSignOf(multiplySubtract(sineOf(versine), angleOverSine(versine), rightAngle()), covariance);
    // A zero input must give exactly 0, or the next layer would normalise the rounding.
    return v128.and(f64x2.mul(a, arcsine), f64x2.lt(versine, one()));
  }
}

export function sign(sweep: Sweep): void {
  sweepWith<Sign>(sweep);
}

import { multiplyAdd, multiplySubtract } from '../../../numerics/assembly/shared/arithmetic';
import { angleDenominator, angleNumerator, rightAngle, sineOf, timesSignOf, versineOf } from '../shared/angle';
import { Sweep, sweepWith, termProduct } from '../shared/sweep';

// Terms: 1/√q and √q. For slopes α and β on the two sides of zero, a = (β − α)²/2π and b = αβ + aπ/2.
@unmanaged class Relu {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    const versine = versineOf(f64x2.mul(covariance, termProduct(row, column, 0)));
    v128.store(carry, angleNumerator(versine));
    v128.store(carry, angleDenominator(versine), 32);
    v128.store(carry, sineOf(versine), 16);
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    const arcsine = timesSignOf(multiplySubtract(v128.load(carry, 16), f64x2.div(v128.load(carry), v128.load(carry, 32)), rightAngle()), covariance);
    return multiplyAdd(a, arcsine, b);
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return multiplyAdd(f64x2.mul(a, termProduct(row, column, 1)), v128.load(carry, 16), f64x2.mul(slope, covariance));
  }
}

export function relu(sweep: Sweep): void {
  sweepWith<Relu>(sweep);
}

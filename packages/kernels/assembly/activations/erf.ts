import { multiplyAdd, multiplySubtract } from '../../../numerics/assembly/shared/arithmetic';
import { angleOverSine, cosineOf, one } from '../shared/angle';
import { Sweep, sweepWith, termProduct } from '../shared/sweep';

// For α erf(βx) + γ. Term: √(2β²/(1 + 2β²q)). Parameters: a = 2α²/π, b = 1/2β², c = γ².
// `Variances` is f64 for any variances, and f32 for modest ones, which keep the sine well away from 1.
@unmanaged class Erf<Variances> {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    const shrink = termProduct(row, column, 0);
    const sine = f64x2.mul(covariance, shrink);
    if (sizeof<Variances>() == 8) v128.store(carry, cosineOf(sine, f64x2.mul(shrink, b)));
    else v128.store(carry, f64x2.sqrt(multiplySubtract(sine, sine, one())));
    v128.store(carry, shrink, 16);
    v128.store(carry, sine, 32);
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    return f64x2.div(f64x2.mul(a, v128.load(carry, 16)), v128.load(carry));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return multiplyAdd(f64x2.mul(a, v128.load(carry, 32)), angleOverSine(f64x2.sub(one(), v128.load(carry))), c);
  }
}

export function erf(sweep: Sweep): void {
  sweepWith<Erf<f64>>(sweep);
}

export function modestErf(sweep: Sweep): void {
  sweepWith<Erf<f32>>(sweep);
}

import { multiplyAdd } from '../../../numerics/assembly/shared/arithmetic';
import { angleOverSine, cosineOf, one, rightAngle } from '../shared/angle';
import { Sweep, sweepWith, termProduct } from '../shared/sweep';

// Terms: 1/√(1 + q), q and 1/(1 + q). Parameter: a = 1/2π. The carry holds the sine, the cosine and π/2 plus the angle.
@unmanaged class Gelu {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    const shrink = termProduct(row, column, 0);
    const sine = f64x2.mul(covariance, shrink);
    const cosine = cosineOf(sine, shrink);
    v128.store(carry, sine);
    v128.store(carry, cosine, 16);
    v128.store(carry, multiplyAdd(sine, angleOverSine(f64x2.sub(one(), cosine)), rightAngle()), 32);
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    const secant = f64x2.div(one(), v128.load(carry, 16));
    const tangent = f64x2.mul(v128.load(carry), secant), ratio = f64x2.mul(termProduct(row, column, 0), secant);
    v128.store(carry, f64x2.mul(v128.load(carry), tangent));
    const bend = multiplyAdd(ratio, ratio, f64x2.add(v128.load(row, 32), v128.load(column, 32)));
    return f64x2.mul(a, multiplyAdd(bend, tangent, v128.load(carry, 32)));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    const rest = f64x2.mul(multiplyAdd(termProduct(row, column, 1), v128.load(carry, 16), v128.load(carry)), termProduct(row, column, 0));
    return f64x2.mul(a, multiplyAdd(covariance, v128.load(carry, 32), rest));
  }
}

export function gelu(sweep: Sweep): void {
  sweepWith<Gelu>(sweep);
}

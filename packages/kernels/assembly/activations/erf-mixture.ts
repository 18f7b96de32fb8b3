import { multiplyAdd } from '../../../numerics/assembly/shared/arithmetic';
import { angleOverSine, cosineOf, one } from '../shared/angle';
import { Sweep, sweepWith, termProduct } from '../shared/sweep';

// For α Σ wₘ erf(x/√(2oₘ)) + γ. Terms, for each m: h = 1/√(oₘ + q), wₘ h and √oₘ h. Parameters: a = 2α²/π, c = γ².
@unmanaged class ErfMixture {
  @inline begin(covariance: v128, row: usize, column: usize, carry: usize, b: v128, termBytes: usize): void {
    let value = f64x2.splat(0), slope = value;
    for (let left = row; left < row + termBytes; left += 48) {
      for (let right = column; right < column + termBytes; right += 48) {
        const cosine = cosineOf(f64x2.mul(covariance, termProduct(left, right, 0)), termProduct(left, right, 2));
        const weight = termProduct(left, right, 1);
        slope = f64x2.add(slope, f64x2.div(weight, cosine));
        value = multiplyAdd(weight, angleOverSine(f64x2.sub(one(), cosine)), value);
      }
    }
    v128.store(carry, value);
    v128.store(carry, slope, 16);
  }

  @inline slope(covariance: v128, row: usize, column: usize, carry: usize, a: v128, b: v128, c: v128): v128 {
    return f64x2.mul(a, v128.load(carry, 16));
  }

  @inline value(covariance: v128, row: usize, column: usize, carry: usize, a: v128, c: v128, slope: v128): v128 {
    return multiplyAdd(f64x2.mul(a, covariance), v128.load(carry), c);
  }
}

export function erfMixture(sweep: Sweep): void {
  sweepWith<ErfMixture>(sweep);
}

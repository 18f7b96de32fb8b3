import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';
import { exp } from '../../numerics/assembly/shared/exp';
import { log1p } from '../../numerics/assembly/shared/log';

/** The squared distances of `point` from `count` others, whose coordinates lie in rows of `stride` bytes. */
export function directSquares(squares: usize, count: usize, point: usize, others: usize, stride: usize, size: usize): void {
  for (let at: usize = 0; at < count << 3; at += 16) {
    let total = f64x2.splat(0);
    for (let k: usize = 0, other = others + at; k < size; k++, other += stride) {
      const difference = f64x2.sub(v128.load(other), v128.load64_splat(point + (k << 3)));
      total = multiplyAdd(difference, difference, total);
    }
    v128.store(squares + at, total);
  }
}

/** Turns −2 x·z into squared distances. Those below the share `near` of the squared norms become −1, and it says if any did. */
export function addNorms(squares: usize, count: usize, norm: f64, otherNorms: usize, near: f64): bool {
  const own = f64x2.splat(norm), share = f64x2.splat(near), mark = f64x2.splat(-1);
  let any = i64x2.splat(0);
  for (let at: usize = 0; at < count << 3; at += 16) {
    const both = f64x2.add(own, v128.load(otherNorms + at)), square = f64x2.add(both, v128.load(squares + at));
    const isFar = f64x2.gt(square, f64x2.mul(share, both));
    v128.store(squares + at, v128.bitselect(square, mark, isFar));
    any = v128.or(any, v128.not(isFar));
  }
  return v128.any_true(any);
}

export function squaredExponential(values: usize, count: usize, variance: f64): void {
  const factor = f64x2.splat(variance), half = f64x2.splat(-0.5);
  for (const end = values + (count << 3); values < end; values += 16) v128.store(values, f64x2.mul(factor, exp(f64x2.mul(half, v128.load(values)))));
}

/** For ν of 1/2, 3/2 or 5/2. */
export function matern(values: usize, count: usize, variance: f64, nu: f64): void {
  const scale = f64x2.splat(2 * nu), far = f64x2.splat(1e4), constant = f64x2.splat(variance);
  const linear = f64x2.splat(nu > 1 ? variance : 0), quadratic = f64x2.splat(nu > 2 ? variance / 3 : 0);
  for (const end = values + (count << 3); values < end; values += 16) {
    const r = f64x2.pmin(f64x2.sqrt(f64x2.mul(scale, v128.load(values))), far);
    v128.store(values, f64x2.mul(multiplyAdd(multiplyAdd(quadratic, r, linear), r, constant), exp(f64x2.neg(r))));
  }
}

export function rationalQuadratic(values: usize, count: usize, variance: f64, alpha: f64): void {
  const inner = f64x2.splat(0.5 / alpha), outer = f64x2.splat(2 * alpha), end = values + (count << 3);
  for (let at = values; at < end; at += 16) v128.store(at, f64x2.mul(outer, log1p(f64x2.mul(inner, v128.load(at)))));
  squaredExponential(values, count, variance);
}

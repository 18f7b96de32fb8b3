// The classical kernels' loops over a block. Of a block on the diagonal they fill only the part below it.
import { multiplyAdd, multiplySubtract } from '../../numerics/assembly/shared/arithmetic';
import { exp } from '../../numerics/assembly/shared/exp';
import { log1p } from '../../numerics/assembly/shared/log';
import { angleOverSine, one, rightAngle, sineOf, timesSignOf, versineOf } from './shared/angle';

let values: usize = 0, rows: usize = 0, columns: usize = 0, rowBytes: usize = 0, isOnDiagonal = false;

/** Sets the block that the other functions work on. Its stride is even. */
export function select(address: usize, height: usize, width: usize, stride: usize, onDiagonal: bool): void {
  values = address;
  rows = height;
  columns = width;
  rowBytes = stride << 3;
  isOnDiagonal = onDiagonal;
}

@inline function startOf(row: usize): usize {
  return values + row * rowBytes;
}

@inline function endOf(row: usize): usize {
  return startOf(row) + ((isOnDiagonal ? row : columns) << 3);
}

@inline function addSquare(total: v128, a: v128, b: v128): v128 {
  const difference = f64x2.sub(a, b);
  return multiplyAdd(difference, difference, total);
}

/** The squared distances of `points`, one a row, from `others`, one a column. A row may spill into the next, which follows it. */
export function directSquares(points: usize, others: usize, size: usize): void {
  const step = rowBytes;
  for (let i: usize = 0; i < rows; i++, points += size << 3) {
    for (let at = startOf(i), end = endOf(i), column = others; at < end; at += 64, column += 64) {
      let a = f64x2.splat(0), b = a, c = a, d = a;
      for (let own = points, other = column; own < points + (size << 3); own += 8, other += step) {
        const x = v128.load64_splat(own);
        a = addSquare(a, x, v128.load(other));
        b = addSquare(b, x, v128.load(other, 16));
        c = addSquare(c, x, v128.load(other, 32));
        d = addSquare(d, x, v128.load(other, 48));
      }
      v128.store(at, a);
      v128.store(at, b, 16);
      v128.store(at, c, 32);
      v128.store(at, d, 48);
    }
  }
}

/** Turns −2 x·z into squared distances. Those below the share `near` of the squared norms become −1, as does the norm of their row. */
export function addNorms(norms: usize, otherNorms: usize, near: f64): void {
  const share = f64x2.splat(near), mark = f64x2.splat(-1);
  for (let i: usize = 0; i < rows; i++, norms += 8) {
    const own = v128.load64_splat(norms);
    let allFar = i64x2.splat(-1);
    for (let at = startOf(i), end = endOf(i), other = otherNorms; at < end; at += 16, other += 16) {
      const both = f64x2.add(own, v128.load(other)), square = f64x2.add(both, v128.load(at));
      const isFar = f64x2.gt(square, f64x2.mul(share, both));
      v128.store(at, v128.bitselect(square, mark, isFar));
      allFar = v128.and(allFar, isFar);
    }
    if (!i64x2.all_true(allFar)) store<f64>(norms, -1);
  }
}

/** variance · exp(−rate · value). */
export function decay(variance: f64, rate: f64): void {
  const factor = f64x2.splat(variance), slope = f64x2.splat(-rate);
  for (let i: usize = 0; i < rows; i++) {
    for (let at = startOf(i), end = endOf(i); at < end; at += 16) v128.store(at, f64x2.mul(factor, exp(f64x2.mul(slope, v128.load(at)))));
  }
}

/** For ν of 1/2, 3/2 or 5/2. */
export function matern(variance: f64, nu: f64): void {
  const scale = f64x2.splat(2 * nu), far = f64x2.splat(1e4), factor = f64x2.splat(variance);
  const linear = f64x2.splat(nu > 1 ? 1 : 0), quadratic = f64x2.splat(nu > 2 ? 1.0 / 3 : 0);
  for (let i: usize = 0; i < rows; i++) {
    const start = startOf(i), end = endOf(i);
    // Two short chains of operations overlap better than one long one.
    for (let at = start; at < end; at += 16) v128.store(at, f64x2.pmin(f64x2.sqrt(f64x2.mul(scale, v128.load(at))), far));
    for (let at = start; at < end; at += 16) {
      const r = v128.load(at);
      v128.store(at, f64x2.mul(factor, f64x2.mul(multiplyAdd(multiplyAdd(quadratic, r, linear), r, one()), exp(f64x2.neg(r)))));
    }
  }
}

export function rationalQuadratic(variance: f64, alpha: f64): void {
  const inner = f64x2.splat(0.5 / alpha);
  for (let i: usize = 0; i < rows; i++) {
    for (let at = startOf(i), end = endOf(i); at < end; at += 16) v128.store(at, log1p(f64x2.mul(inner, v128.load(at))));
  }
  decay(variance, alpha);
}

/** (value + offset)^degree. */
export function raise(offset: f64, degree: i32): void {
  const shift = f64x2.splat(offset);
  for (let i: usize = 0; i < rows; i++) {
    for (let at = startOf(i), end = endOf(i); at < end; at += 16) {
      const base = f64x2.add(v128.load(at), shift);
      let power = base;
      for (let k = 1; k < degree; k++) power = f64x2.mul(power, base);
      v128.store(at, power);
    }
  }
}

/** Multiplies each entry by the factors of its row and its column. */
export function scaleBy(rowFactors: usize, columnFactors: usize): void {
  for (let i: usize = 0; i < rows; i++) {
    const own = v128.load64_splat(rowFactors + (i << 3));
    for (let at = startOf(i), end = endOf(i), other = columnFactors; at < end; at += 16, other += 16) {
      v128.store(at, f64x2.mul(f64x2.mul(own, v128.load(at)), v128.load(other)));
    }
  }
}

/** Turns cos θ into Cho and Saul's Jₙ(θ)/Jₙ(0), which is the next layer's cos θ. */
export function nextCosines(order: i32): void {
  const byPi = f64x2.splat(1 / Math.PI), twoThirds = f64x2.splat(2.0 / 3);
  for (let i: usize = 0; i < rows; i++) {
    for (let at = startOf(i), end = endOf(i); at < end; at += 16) {
      const given = v128.load(at), versine = versineOf(given), sine = sineOf(versine);
      const cosine = timesSignOf(f64x2.sub(one(), versine), given);
      let value = f64x2.add(rightAngle(), timesSignOf(multiplySubtract(sine, angleOverSine(versine), rightAngle()), given));
      if (order == 1) value = multiplyAdd(value, cosine, sine);
      if (order == 2) value = multiplyAdd(value, multiplySubtract(f64x2.mul(sine, sine), twoThirds, one()), f64x2.mul(sine, cosine));
      v128.store(at, f64x2.mul(value, byPi));
    }
  }
}

/** variance · min(|s|, |t|) for times on one side of zero, and else 0. */
export function brownian(rowTimes: usize, columnTimes: usize, variance: f64): void {
  const factor = f64x2.splat(variance), zero = f64x2.splat(0);
  for (let i: usize = 0; i < rows; i++) {
    const time = load<f64>(rowTimes + (i << 3)), own = f64x2.splat(abs(time)), side = f64x2.splat(copysign(1, time));
    for (let at = startOf(i), end = endOf(i), other = columnTimes; at < end; at += 16, other += 16) {
      v128.store(at, f64x2.mul(factor, f64x2.pmax(zero, f64x2.pmin(own, f64x2.mul(side, v128.load(other))))));
    }
  }
}

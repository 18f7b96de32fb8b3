// The vector arithmetic of the sampler. Vectors are padded with zeros to `stride` entries. An end of the trajectory is
// three in a row: the whitened position, the gradient there, and the momentum. A point is the first two.
import { multiplyAdd } from './shared/arithmetic';
import { combineRows } from './shared/combine-rows';
import { lanesTotal } from './shared/lanes';

/** position ← centre + L u. `metric` holds the centre, the position, the gradient in it, Lᵀ and L. */
export function place(metric: usize, size: usize, stride: usize, u: usize): void {
  const bytes = stride << 3;
  combineRows(metric + 3 * bytes, size, stride, u, metric + bytes);
  for (let at = metric; at < metric + bytes; at += 16) v128.store(at + bytes, f64x2.add(v128.load(at + bytes), v128.load(at)));
}

/** Whitens the gradient, as that of `point`. */
export function whiten(metric: usize, size: usize, stride: usize, point: usize): void {
  combineRows(metric + ((3 + size) * stride << 3), size, stride, metric + (stride << 4), point + (stride << 3));
}

/** The first half of a leapfrog step. */
export function drift(metric: usize, size: usize, stride: usize, end: usize, step: f64): void {
  const bytes = stride << 3, whole = f64x2.splat(step), half = f64x2.splat(step / 2);
  for (let at = end; at < end + bytes; at += 16) {
    const momentum = multiplyAdd(half, v128.load(at + bytes), v128.load(at + 2 * bytes));
    v128.store(at + 2 * bytes, momentum);
    v128.store(at, multiplyAdd(whole, momentum, v128.load(at)));
  }
  place(metric, size, stride, end);
}

/** The second half, which also starts a tree at the new point. Returns the kinetic energy. */
export function kick(metric: usize, size: usize, stride: usize, end: usize, step: f64, first: usize, last: usize, total: usize, chosen: usize): f64 {
  whiten(metric, size, stride, end);
  const bytes = stride << 3, half = f64x2.splat(step / 2);
  let squares = f64x2.splat(0);
  for (let offset: usize = 0; offset < bytes; offset += 16) {
    const gradient = v128.load(end + bytes + offset);
    const momentum = multiplyAdd(half, gradient, v128.load(end + 2 * bytes + offset));
    squares = multiplyAdd(momentum, momentum, squares);
    v128.store(end + 2 * bytes + offset, momentum);
    v128.store(first + offset, momentum);
    v128.store(last + offset, momentum);
    v128.store(total + offset, momentum);
    v128.store(chosen + offset, v128.load(end + offset));
    v128.store(chosen + bytes + offset, gradient);
  }
  return lanesTotal(squares) / 2;
}

/** Adds the next tree's total momentum to a tree's. False if the whole, or either half with one more point, turns back. */
export function join(stride: usize, first: usize, last: usize, total: usize, nextFirst: usize, nextLast: usize, nextTotal: usize): bool {
  let a = f64x2.splat(0), b = a, c = a, d = a, e = a, f = a;
  for (let offset: usize = 0; offset < stride << 3; offset += 16) {
    const start = v128.load(first + offset), before = v128.load(last + offset), after = v128.load(nextFirst + offset), end = v128.load(nextLast + offset);
    const own = v128.load(total + offset), added = v128.load(nextTotal + offset);
    const whole = f64x2.add(own, added), earlier = f64x2.add(own, after), later = f64x2.add(added, before);
    v128.store(total + offset, whole);
    a = multiplyAdd(whole, start, a);
    b = multiplyAdd(whole, end, b);
    c = multiplyAdd(earlier, start, c);
    d = multiplyAdd(earlier, after, d);
    e = multiplyAdd(later, before, e);
    f = multiplyAdd(later, end, f);
  }
  return lanesTotal(a) > 0 && lanesTotal(b) > 0 && lanesTotal(c) > 0 && lanesTotal(d) > 0 && lanesTotal(e) > 0 && lanesTotal(f) > 0;
}

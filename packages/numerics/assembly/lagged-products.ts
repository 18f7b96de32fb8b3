import { multiplyAdd } from './shared/arithmetic';
import { lanesTotal } from './shared/lanes';

@inline function addTo(total: usize, lanes: v128): void {
  store<f64>(total, load<f64>(total) + lanesTotal(lanes));
}

export function subtract(x: usize, count: usize, level: f64): void {
  const levels = f64x2.splat(level);
  for (const end = x + (count << 3); x < end; x += 32) {
    v128.store(x, f64x2.sub(v128.load(x), levels));
    v128.store(x, f64x2.sub(v128.load(x, 16), levels), 16);
  }
}

/** sums[k] += Σ x[t] x[t + k] over the first `count` values, a multiple of 4, for `lags` lags, a multiple of 8. */
export function accumulate(x: usize, count: usize, sums: usize, lags: usize): void {
  for (let lag: usize = 0; lag < lags << 3; lag += 64) {
    let s0 = f64x2.splat(0), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
    // Two steps share most of their loads.
    for (let at = x, later = x + lag; at < x + (count << 3); at += 32, later += 32) {
      const now = v128.load(at), next = v128.load(at, 16);
      s0 = multiplyAdd(now, v128.load(later), s0);
      s1 = multiplyAdd(now, v128.load(later, 8), s1);
      let other = v128.load(later, 16);
      s2 = multiplyAdd(now, other, s2);
      s0 = multiplyAdd(next, other, s0);
      other = v128.load(later, 24);
      s3 = multiplyAdd(now, other, s3);
      s1 = multiplyAdd(next, other, s1);
      other = v128.load(later, 32);
      s4 = multiplyAdd(now, other, s4);
      s2 = multiplyAdd(next, other, s2);
      other = v128.load(later, 40);
      s5 = multiplyAdd(now, other, s5);
      s3 = multiplyAdd(next, other, s3);
      other = v128.load(later, 48);
      s6 = multiplyAdd(now, other, s6);
      s4 = multiplyAdd(next, other, s4);
      other = v128.load(later, 56);
      s7 = multiplyAdd(now, other, s7);
      s5 = multiplyAdd(next, other, s5);
      s6 = multiplyAdd(next, v128.load(later, 64), s6);
      s7 = multiplyAdd(next, v128.load(later, 72), s7);
    }
    const total = sums + lag;
    addTo(total, s0);
    addTo(total + 8, s1);
    addTo(total + 16, s2);
    addTo(total + 24, s3);
    addTo(total + 32, s4);
    addTo(total + 40, s5);
    addTo(total + 48, s6);
    addTo(total + 56, s7);
  }
}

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

/** sums[k] += Σ x[t] x[t + k] over the first `count` values, an even number, for `lags` lags, a multiple of 8. */
export function accumulate(x: usize, count: usize, sums: usize, lags: usize): void {
  for (let lag: usize = 0; lag < lags << 3; lag += 64) {
    let s0 = f64x2.splat(0), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0, s6 = s0, s7 = s0;
    for (let at = x; at < x + (count << 3); at += 16) {
      const now = v128.load(at), later = at + lag;
      s0 = multiplyAdd(now, v128.load(later), s0);
      s1 = multiplyAdd(now, v128.load(later, 8), s1);
      s2 = multiplyAdd(now, v128.load(later, 16), s2);
      s3 = multiplyAdd(now, v128.load(later, 24), s3);
      s4 = multiplyAdd(now, v128.load(later, 32), s4);
      s5 = multiplyAdd(now, v128.load(later, 40), s5);
      s6 = multiplyAdd(now, v128.load(later, 48), s6);
      s7 = multiplyAdd(now, v128.load(later, 56), s7);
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

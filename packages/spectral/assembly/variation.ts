const SUMS = memory.data(64, 16);

@inline function withStep(total: v128, at: usize, ahead: usize): v128 {
  return f64x2.add(total, f64x2.abs(f64x2.sub(v128.load(at + ahead), v128.load(at))));
}

/**
 * Σ |x[t + lag] − x[t]| over t below `count`. A step belongs to the curve (`phase` + t) mod lag, and is weighted by
 * `early` on the curves up to `last` and by `late` on the others.
 */
export function variation(x: usize, count: usize, lag: usize, phase: usize, last: usize, early: f64, late: f64): f64 {
  // Samples a period apart lie on the same curve.
  const ahead = lag << 3, period = ahead * 8, end = x + (count << 3), whole = end - ((count << 3) % period);
  let total = 0.0;
  for (let first = x; first < min(x + period, whole); first += 64) {
    let a = f64x2.splat(0), b = a, c = a, d = a;
    for (let at = first; at < whole; at += period) {
      a = withStep(a, at, ahead);
      b = withStep(b, at + 16, ahead);
      c = withStep(c, at + 32, ahead);
      d = withStep(d, at + 48, ahead);
    }
    v128.store(SUMS, a);
    v128.store(SUMS, b, 16);
    v128.store(SUMS, c, 32);
    v128.store(SUMS, d, 48);
    for (let offset: usize = 0; offset < 64; offset += 8, phase = select<usize>(0, phase + 1, phase + 1 === lag))
      total += load<f64>(SUMS + offset) * select(early, late, phase <= last);
  }
  for (let at = whole; at < end; at += 8, phase = select<usize>(0, phase + 1, phase + 1 === lag))
    total += abs(load<f64>(at + ahead) - load<f64>(at)) * select(early, late, phase <= last);
  return total;
}

/** sums[t mod period] += |x[t + lag] − x[t]| for t below `count`. Both `period` and `count` are even. */
export function addVariation(x: usize, count: usize, lag: usize, sums: usize, period: usize): void {
  for (const end = x + (count << 3); x < end; x += period << 3) {
    const ahead = x + (lag << 3), bytes = min(period << 3, end - x);
    for (let offset: usize = 0; offset < bytes; offset += 16) {
      const step = f64x2.abs(f64x2.sub(v128.load(ahead + offset), v128.load(x + offset)));
      v128.store(sums + offset, f64x2.add(v128.load(sums + offset), step));
    }
  }
}

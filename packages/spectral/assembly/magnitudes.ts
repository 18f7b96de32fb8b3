/** real ← real² + imaginary². */
export function squaredMagnitudes(real: usize, imaginary: usize, count: usize): void {
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    const x = v128.load(real + offset), y = v128.load(imaginary + offset);
    v128.store(real + offset, f64x2.add(f64x2.mul(x, x), f64x2.mul(y, y)));
  }
}

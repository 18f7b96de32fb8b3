// Sliding windows over a matrix whose rows and columns are both flattened positions. A tap is a row offset and a column
// offset, followed by a mask of the rows and a mask of the columns for which they stay inside the image.

/** to ← scale · Σ over the taps of the shifted and masked `from`. Taps come in threes, and a blank one follows the last. */
export function slide(from: usize, to: usize, rows: usize, stride: usize, taps: usize, tapCount: usize, scale: f64): void {
  const bytes = stride << 3;
  const tapBytes = (bytes << 1) + 16;
  const blank = taps + tapCount * tapBytes;
  const factor = f64x2.splat(scale);
  for (let row: usize = 0; row < rows; row++, from += bytes, to += bytes) {
    for (let first = taps; first < blank; first += 3 * tapBytes) {
      const tapA = forRow(first, row, blank), tapB = forRow(first + tapBytes, row, blank), tapC = forRow(first + 2 * tapBytes, row, blank);
      const a = from + offsetOf(tapA, stride), b = from + offsetOf(tapB, stride), c = from + offsetOf(tapC, stride);
      const maskA = tapA + 16 + bytes, maskB = tapB + 16 + bytes, maskC = tapC + 16 + bytes;
      if (first == taps) {
        for (let j: usize = 0; j < bytes; j += 16) v128.store(to + j, f64x2.mul(factor, masked(a + j, maskA + j, b + j, maskB + j, c + j, maskC + j)));
      } else {
        for (let j: usize = 0; j < bytes; j += 16) {
          v128.store(to + j, f64x2.add(v128.load(to + j), f64x2.mul(factor, masked(a + j, maskA + j, b + j, maskB + j, c + j, maskC + j))));
        }
      }
    }
  }
}

@inline function forRow(tap: usize, row: usize, blank: usize): usize {
  return load<i32>(tap + 16 + (row << 3)) ? tap : blank;
}

@inline function offsetOf(tap: usize, stride: usize): isize {
  return (<isize>load<f64>(tap) * <isize>stride + <isize>load<f64>(tap, 8)) << 3;
}

@inline function masked(a: usize, maskA: usize, b: usize, maskB: usize, c: usize, maskC: usize): v128 {
  return f64x2.add(f64x2.add(v128.and(v128.load(a), v128.load(maskA)), v128.and(v128.load(b), v128.load(maskB))), v128.and(v128.load(c), v128.load(maskC)));
}

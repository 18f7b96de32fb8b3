// The portable matrix product. A tile of 3 × 6 sums takes 9 of the 16 SIMD registers and leaves room for its operands.
import { multiplyAdd } from './shared/arithmetic';

/** Transposes a matrix whose rows lie end to end, 2 × 2 entries at a time. A row of the result has `stride` entries, with one to spare. */
export function transpose(from: usize, to: usize, rows: usize, columns: usize, stride: usize): void {
  const fromRow = columns << 3, toRow = stride << 3;
  for (let first: usize = 0; first < columns; first += 8) {
    const last = min(columns, first + 8);
    for (let i: usize = 0; i < rows; i += 2) {
      for (let j = first; j < last; j += 2) {
        const source = from + i * fromRow + (j << 3), target = to + j * toRow + (i << 3);
        const upper = v128.load(source), lower = v128.load(source + fromRow);
        v128.store(target, v128.shuffle<f64>(upper, lower, 0, 2));
        v128.store(target + toRow, v128.shuffle<f64>(upper, lower, 1, 3));
      }
    }
  }
}

/** c ← scale · a b + keep · c, where `rows` is a multiple of 3 and `columns` is even. A stride is the entries in a row. */
export function accumulate(a: usize, aStride: usize, b: usize, bStride: usize, c: usize, stride: usize, rows: usize, columns: usize, depth: usize, scale: f64, keep: f64): void {
  const rowBytes = stride << 3, aRowBytes = aStride << 3, bRowBytes = bStride << 3;
  for (let j: usize = 0; j < columns; j += 6) {
    for (let i: usize = 0; i < rows; i += 3) {
      const left = a + i * aRowBytes, right = b + (j << 3), top = c + i * rowBytes + (j << 3);
      if (j + 6 <= columns) tile(left, aRowBytes, right, bRowBytes, top, rowBytes, depth, scale, keep, 3);
      else if (j + 4 == columns) tile(left, aRowBytes, right, bRowBytes, top, rowBytes, depth, scale, keep, 2);
      else tile(left, aRowBytes, right, bRowBytes, top, rowBytes, depth, scale, keep, 1);
    }
  }
}

/** Of `pairs` pairs of columns. That is a constant, so the compiler drops the sums that are never stored. */
@inline
function tile(left: usize, aRowBytes: usize, right: usize, bRowBytes: usize, top: usize, rowBytes: usize, depth: usize, scale: f64, keep: f64, pairs: i32): void {
  let c00 = f64x2.splat(0), c01 = c00, c02 = c00, c10 = c00, c11 = c00, c12 = c00, c20 = c00, c21 = c00, c22 = c00;
  const end = left + (depth << 3), twoRows = aRowBytes << 1;
  do {
    const b0 = v128.load(right), b1 = v128.load(right, 16), b2 = v128.load(right, 32);
    let factor = v128.load64_splat(left);
    c00 = multiplyAdd(factor, b0, c00);
    c01 = multiplyAdd(factor, b1, c01);
    c02 = multiplyAdd(factor, b2, c02);
    factor = v128.load64_splat(left + aRowBytes);
    c10 = multiplyAdd(factor, b0, c10);
    c11 = multiplyAdd(factor, b1, c11);
    c12 = multiplyAdd(factor, b2, c12);
    factor = v128.load64_splat(left + twoRows);
    c20 = multiplyAdd(factor, b0, c20);
    c21 = multiplyAdd(factor, b1, c21);
    c22 = multiplyAdd(factor, b2, c22);
    left += 8;
    right += bRowBytes;
  } while (left < end);
  updateRow(top, c00, c01, c02, scale, keep, pairs);
  updateRow(top + rowBytes, c10, c11, c12, scale, keep, pairs);
  updateRow(top + (rowBytes << 1), c20, c21, c22, scale, keep, pairs);
}

@inline
function updateRow(to: usize, first: v128, second: v128, third: v128, scale: f64, keep: f64, pairs: i32): void {
  update(to, first, scale, keep);
  if (pairs > 1) update(to + 16, second, scale, keep);
  if (pairs > 2) update(to + 32, third, scale, keep);
}

@inline
function update(to: usize, sums: v128, scale: f64, keep: f64): void {
  const scaled = f64x2.mul(f64x2.splat(scale), sums);
  v128.store(to, keep == 0 ? scaled : multiplyAdd(f64x2.splat(keep), v128.load(to), scaled));
}

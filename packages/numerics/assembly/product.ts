// The portable matrix product. A tile of 3 × 6 sums takes 9 of the 16 SIMD registers and leaves room for its operands.
import { multiplyAdd } from './shared/arithmetic';

/** c += a · b for packed operands, where `rows` is a multiple of 3 and `columns` of 6. A row of c has `stride` entries. */
export function accumulate(a: usize, b: usize, c: usize, rows: i32, columns: i32, depth: i32, stride: i32): void {
  const rowBytes = <usize>stride << 3;
  for (let j = 0; j < columns; j += 6) {
    for (let i = 0; i < rows; i += 3) {
      const top = c + ((i * stride + j) << 3);
      const middle = top + rowBytes;
      const bottom = middle + rowBytes;
      let c00 = v128.load(top), c01 = v128.load(top, 16), c02 = v128.load(top, 32);
      let c10 = v128.load(middle), c11 = v128.load(middle, 16), c12 = v128.load(middle, 32);
      let c20 = v128.load(bottom), c21 = v128.load(bottom, 16), c22 = v128.load(bottom, 32);
      let left = a + ((i * depth) << 3);
      let right = b + ((j * depth) << 3);
      const end = left + depth * 24;
      do {
        const b0 = v128.load(right), b1 = v128.load(right, 16), b2 = v128.load(right, 32);
        let factor = v128.load64_splat(left);
        c00 = multiplyAdd(factor, b0, c00);
        c01 = multiplyAdd(factor, b1, c01);
        c02 = multiplyAdd(factor, b2, c02);
        factor = v128.load64_splat(left, 8);
        c10 = multiplyAdd(factor, b0, c10);
        c11 = multiplyAdd(factor, b1, c11);
        c12 = multiplyAdd(factor, b2, c12);
        factor = v128.load64_splat(left, 16);
        c20 = multiplyAdd(factor, b0, c20);
        c21 = multiplyAdd(factor, b1, c21);
        c22 = multiplyAdd(factor, b2, c22);
        left += 24;
        right += 48;
      } while (left < end);
      storeRow(top, c00, c01, c02);
      storeRow(middle, c10, c11, c12);
      storeRow(bottom, c20, c21, c22);
    }
  }
}

@inline
function storeRow(to: usize, first: v128, second: v128, third: v128): void {
  v128.store(to, first);
  v128.store(to, second, 16);
  v128.store(to, third, 32);
}

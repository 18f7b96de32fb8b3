import { multiplyAdd } from './arithmetic';

/** to ← Σ from[i] · row i over `size` rows that lie `stride` apart, in the first `width` columns and on to a multiple of 12. */
@inline export function combineLeading(matrix: usize, size: usize, stride: usize, width: usize, from: usize, to: usize): void {
  for (let left: usize = 0; left < width << 3; left += 96) {
    let s0 = f64x2.splat(0), s1 = s0, s2 = s0, s3 = s0, s4 = s0, s5 = s0;
    for (let weight = from, row = matrix + left; weight < from + (size << 3); weight += 8, row += stride << 3) {
      const factor = v128.load64_splat(weight);
      s0 = multiplyAdd(factor, v128.load(row), s0);
      s1 = multiplyAdd(factor, v128.load(row, 16), s1);
      s2 = multiplyAdd(factor, v128.load(row, 32), s2);
      s3 = multiplyAdd(factor, v128.load(row, 48), s3);
      s4 = multiplyAdd(factor, v128.load(row, 64), s4);
      s5 = multiplyAdd(factor, v128.load(row, 80), s5);
    }
    v128.store(to + left, s0);
    v128.store(to + left, s1, 16);
    v128.store(to + left, s2, 32);
    v128.store(to + left, s3, 48);
    v128.store(to + left, s4, 64);
    v128.store(to + left, s5, 80);
  }
}

/** The same for a square matrix whose rows are padded to `stride`, a multiple of 12. */
export function combineRows(matrix: usize, size: usize, stride: usize, from: usize, to: usize): void {
  combineLeading(matrix, size, stride, stride, from, to);
}

// The reduction of a symmetric matrix to tridiagonal form. One pass over the upper triangle applies a reflection and
// multiplies by the vector of the next, two rows at a time.
import { multiplyAdd, multiplySubtract } from './shared/arithmetic';

@inline function reflected(at: usize, ownV: v128, ownW: v128, v: v128, w: v128): v128 {
  const entries = multiplySubtract(ownV, w, multiplySubtract(ownW, v, v128.load(at)));
  v128.store(at, entries);
  return entries;
}

/**
 * A ← A − v wᵀ − w vᵀ, and then p += A u, from the even row `first` on. `size` is even, the 2 × 2 blocks on the diagonal
 * are whole, and `vectors` holds two entries of each of v, w, u and p in turn.
 */
export function reflectAndMultiply(matrix: usize, size: usize, first: usize, vectors: usize): void {
  const rowBytes = size << 3, end = vectors + (size << 5);
  for (let i = first; i < size; i += 2) {
    const own = vectors + (i << 5);
    const v0 = v128.load64_splat(own), w0 = v128.load64_splat(own, 16), u0 = v128.load64_splat(own, 32);
    const v1 = v128.load64_splat(own, 8), w1 = v128.load64_splat(own, 24), u1 = v128.load64_splat(own, 40);
    let at = matrix + i * rowBytes + (i << 3);
    let sum0 = f64x2.mul(reflected(at, v0, w0, v128.load(own), v128.load(own, 16)), v128.load(own, 32));
    let sum1 = f64x2.mul(reflected(at + rowBytes, v1, w1, v128.load(own), v128.load(own, 16)), v128.load(own, 32));
    for (let other = own + 64; other < end; other += 64) {
      at += 16;
      const v = v128.load(other), w = v128.load(other, 16);
      const upper = reflected(at, v0, w0, v, w), lower = reflected(at + rowBytes, v1, w1, v, w);
      const u = v128.load(other, 32);
      sum0 = multiplyAdd(upper, u, sum0);
      sum1 = multiplyAdd(lower, u, sum1);
      v128.store(other, multiplyAdd(lower, u1, multiplyAdd(upper, u0, v128.load(other, 48))), 48);
    }
    const sums = f64x2.add(f64x2.shuffle(sum0, sum1, 0, 2), f64x2.shuffle(sum0, sum1, 1, 3));
    v128.store(own, f64x2.add(v128.load(own, 48), sums), 48);
  }
}

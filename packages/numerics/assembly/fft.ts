// Stockham's transform, with one complex number to a vector. `roots` holds e^(−2πik/2n) for k up to n/2.
import { multiplyAdd } from './shared/arithmetic';

@inline function swap(z: v128): v128 {
  return f64x2.shuffle(z, z, 1, 0);
}

@inline function realPart(z: v128): v128 {
  return f64x2.shuffle(z, z, 0, 0);
}

/** (−Im z, Im z), given the sign bit in the first lane of `flip`. */
@inline function signedImaginary(z: v128, flip: v128): v128 {
  return v128.xor(f64x2.shuffle(z, z, 1, 1), flip);
}

@inline function times(z: v128, real: v128, signed: v128): v128 {
  return multiplyAdd(z, real, f64x2.mul(swap(z), signed));
}

const FLIP = memory.data<f64>([-0.0, 0, 0, -0.0], 16);

/** One radix-4 pass over `size` numbers, after earlier passes have made runs of `run`. */
export function pass4(from: usize, to: usize, roots: usize, size: usize, run: usize): void {
  const flip = v128.load(FLIP);
  const quarter = size << 2;
  const step = run << 4;
  for (const end = from + quarter; from < end; to += 3 * step, roots += 2 * step) {
    const w1 = v128.load(roots);
    const real1 = realPart(w1), signed1 = signedImaginary(w1, flip);
    const w2 = times(w1, real1, signed1), w3 = times(w2, real1, signed1);
    const real2 = realPart(w2), signed2 = signedImaginary(w2, flip), real3 = realPart(w3), signed3 = signedImaginary(w3, flip);
    const stop = from + step;
    do {
      const a = v128.load(from), b = v128.load(from + quarter), c = v128.load(from + 2 * quarter), d = v128.load(from + 3 * quarter);
      const sum = f64x2.add(a, c), difference = f64x2.sub(a, c), otherSum = f64x2.add(b, d);
      const turned = v128.xor(swap(f64x2.sub(b, d)), flip);
      v128.store(to, f64x2.add(sum, otherSum));
      v128.store(to + step, times(f64x2.sub(difference, turned), real1, signed1));
      v128.store(to + 2 * step, times(f64x2.sub(sum, otherSum), real2, signed2));
      v128.store(to + 3 * step, times(f64x2.add(difference, turned), real3, signed3));
      from += 16;
      to += 16;
    } while (from < stop);
  }
}

/** The last pass, when the size is an odd power of two. */
export function pass2(from: usize, to: usize, size: usize): void {
  const half = size << 3;
  for (let offset: usize = 0; offset < half; offset += 16) {
    const a = v128.load(from + offset), b = v128.load(from + half + offset);
    v128.store(to + offset, f64x2.add(a, b));
    v128.store(to + half + offset, f64x2.sub(a, b));
  }
}

/** Turns the transform of 2 · `size` real values, taken as `size` complex ones, into bins 0 to `size` of their own. */
export function untangle(data: usize, roots: usize, size: usize): void {
  const flip = v128.load(FLIP), conjugate = v128.load(FLIP, 16), half = f64x2.splat(0.5);
  v128.store(data + (size << 4), v128.load(data));
  for (let low = data, high = data + (size << 4); low <= high; low += 16, high -= 16, roots += 16) {
    const a = f64x2.mul(v128.load(low), half), b = v128.xor(f64x2.mul(v128.load(high), half), conjugate);
    const root = v128.load(roots);
    const even = f64x2.add(a, b);
    const odd = times(v128.xor(swap(f64x2.sub(a, b)), conjugate), realPart(root), signedImaginary(root, flip));
    v128.store(high, v128.xor(f64x2.sub(even, odd), conjugate));
    v128.store(low, f64x2.add(even, odd));
  }
}

/** to ← the conjugate of a · b, for `count` numbers. */
export function conjugateProduct(to: usize, a: usize, b: usize, count: usize): void {
  const flip = v128.load(FLIP), conjugate = v128.load(FLIP, 16);
  for (let offset: usize = 0; offset < count << 4; offset += 16) {
    const factor = v128.load(b + offset);
    v128.store(to + offset, v128.xor(times(v128.load(a + offset), realPart(factor), signedImaginary(factor, flip)), conjugate));
  }
}

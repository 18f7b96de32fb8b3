// Stockham's transform, with one complex number to a vector. `roots` holds e^(−2πik/2n) for k up to 2n/3.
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

/** i · z. */
@inline function turn(z: v128, flip: v128): v128 {
  return v128.xor(swap(z), flip);
}

@inline function rotate(z: v128, root: v128, flip: v128): v128 {
  return times(z, realPart(root), signedImaginary(root, flip));
}

// The sine of a third of a turn, and the cosines and sines of one and two fifths.
const ANGLES = memory.data<f64>([0.8660254037844386, 0.30901699437494745, -0.8090169943749475, 0.9510565162951535, 0.5877852522924731, -0.5]);

export function pass3(from: usize, to: usize, roots: usize, size: usize, run: usize): void {
  const flip = v128.load(FLIP), sine = v128.load64_splat(ANGLES), cosine = v128.load64_splat(ANGLES, 40);
  const third = (size / 3) << 4, step = run << 4;
  for (const end = from + third; from < end; to += 2 * step, roots += 2 * step) {
    const w1 = v128.load(roots), w2 = rotate(w1, w1, flip);
    for (const stop = from + step; from < stop; from += 16, to += 16) {
      const a = v128.load(from), b = v128.load(from + third), c = v128.load(from + 2 * third);
      const sum = f64x2.add(b, c), even = multiplyAdd(cosine, sum, a), odd = turn(f64x2.mul(sine, f64x2.sub(b, c)), flip);
      v128.store(to, f64x2.add(a, sum));
      v128.store(to + step, rotate(f64x2.sub(even, odd), w1, flip));
      v128.store(to + 2 * step, rotate(f64x2.add(even, odd), w2, flip));
    }
  }
}

export function pass5(from: usize, to: usize, roots: usize, size: usize, run: usize): void {
  const flip = v128.load(FLIP);
  const fifth = (size / 5) << 4, step = run << 4;
  for (const end = from + fifth; from < end; to += 4 * step, roots += 2 * step) {
    const w1 = v128.load(roots), w2 = rotate(w1, w1, flip), w3 = rotate(w2, w1, flip), w4 = rotate(w2, w2, flip);
    for (const stop = from + step; from < stop; from += 16, to += 16) {
      const a = v128.load(from), b = v128.load(from + fifth), c = v128.load(from + 2 * fifth), d = v128.load(from + 3 * fifth), e = v128.load(from + 4 * fifth);
      const outerSum = f64x2.add(b, e), innerSum = f64x2.add(c, d), outer = turn(f64x2.sub(b, e), flip), inner = turn(f64x2.sub(c, d), flip);
      const cosine1 = v128.load64_splat(ANGLES, 8), cosine2 = v128.load64_splat(ANGLES, 16);
      const even1 = multiplyAdd(cosine1, outerSum, multiplyAdd(cosine2, innerSum, a)), even2 = multiplyAdd(cosine2, outerSum, multiplyAdd(cosine1, innerSum, a));
      v128.store(to, f64x2.add(a, f64x2.add(outerSum, innerSum)));
      const sine1 = v128.load64_splat(ANGLES, 24), sine2 = v128.load64_splat(ANGLES, 32);
      const odd1 = multiplyAdd(sine1, outer, f64x2.mul(sine2, inner)), odd2 = f64x2.sub(f64x2.mul(sine2, outer), f64x2.mul(sine1, inner));
      v128.store(to + step, rotate(f64x2.sub(even1, odd1), w1, flip));
      v128.store(to + 2 * step, rotate(f64x2.sub(even2, odd2), w2, flip));
      v128.store(to + 3 * step, rotate(f64x2.add(even2, odd2), w3, flip));
      v128.store(to + 4 * step, rotate(f64x2.add(even1, odd1), w4, flip));
    }
  }
}

/** The last pass, when the others leave a factor of two. */
export function pass2(from: usize, to: usize, roots: usize, size: usize, run: usize): void {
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

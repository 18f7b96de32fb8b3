// Stockham's transform, with one complex number to a vector. `roots` holds e^(−2πik/2n) for k up to 2n/3.
// A `batch` of transforms runs at once and shares each root: number j of transform b stands at j · batch + b.
import { multiplyAdd, multiplySubtract } from './shared/arithmetic';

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

/** In the last pass every root is 1. */
@inline function twiddled(z: v128, real: v128, signed: v128, isLast: bool): v128 {
  return isLast ? z : times(z, real, signed);
}

/** i · z. */
@inline function turn(z: v128, flip: v128): v128 {
  return v128.xor(swap(z), flip);
}

const FLIP = memory.data<f64>([-0.0, 0, 0, -0.0], 16);
// As pairs: the cosine and the signed sine of a third, a fifth and two fifths of a turn, and then √½.
const ANGLES = memory.data<f64>([
  -0.5, -0.5, -0.8660254037844386, 0.8660254037844386,
  0.30901699437494745, 0.30901699437494745, -0.9510565162951535, 0.9510565162951535,
  -0.8090169943749475, -0.8090169943749475, -0.5877852522924731, 0.5877852522924731,
  Math.SQRT1_2, Math.SQRT1_2,
], 16);

@inline function butterflies4(from: usize, to: usize, roots: usize, size: usize, run: usize, batch: usize, isLast: bool): void {
  const flip = v128.load(FLIP);
  const quarter = (size * batch) << 2, step = (run * batch) << 4;
  for (const end = from + quarter; from < end; to += 3 * step, roots += run << 5) {
    const w1 = v128.load(roots);
    const real1 = realPart(w1), signed1 = signedImaginary(w1, flip);
    const w2 = times(w1, real1, signed1), w3 = times(w2, real1, signed1);
    const real2 = realPart(w2), signed2 = signedImaginary(w2, flip), real3 = realPart(w3), signed3 = signedImaginary(w3, flip);
    const stop = from + step;
    do {
      const a = v128.load(from), b = v128.load(from + quarter), c = v128.load(from + 2 * quarter), d = v128.load(from + 3 * quarter);
      const sum = f64x2.add(a, c), difference = f64x2.sub(a, c), otherSum = f64x2.add(b, d), turned = turn(f64x2.sub(b, d), flip);
      v128.store(to, f64x2.add(sum, otherSum));
      v128.store(to + step, twiddled(f64x2.sub(difference, turned), real1, signed1, isLast));
      v128.store(to + 2 * step, twiddled(f64x2.sub(sum, otherSum), real2, signed2, isLast));
      v128.store(to + 3 * step, twiddled(f64x2.add(difference, turned), real3, signed3, isLast));
      from += 16;
      to += 16;
    } while (from < stop);
  }
}

/** One radix-4 pass over `size` numbers, after earlier passes have made runs of `run`. */
export function pass4(from: usize, to: usize, roots: usize, size: usize, run: usize, batch: usize): void {
  if (run * 4 === size) butterflies4(from, to, roots, size, run, batch, true);
  else butterflies4(from, to, roots, size, run, batch, false);
}

export function pass3(from: usize, to: usize, roots: usize, size: usize, run: usize, batch: usize): void {
  const flip = v128.load(FLIP), cosine = v128.load(ANGLES), sine = v128.load(ANGLES, 16);
  const third = ((size / 3) * batch) << 4, step = (run * batch) << 4;
  for (const end = from + third; from < end; to += 2 * step, roots += run << 5) {
    const w1 = v128.load(roots), real1 = realPart(w1), signed1 = signedImaginary(w1, flip);
    const w2 = times(w1, real1, signed1), real2 = realPart(w2), signed2 = signedImaginary(w2, flip);
    for (const stop = from + step; from < stop; from += 16, to += 16) {
      const a = v128.load(from), b = v128.load(from + third), c = v128.load(from + 2 * third);
      const sum = f64x2.add(b, c), even = multiplyAdd(cosine, sum, a), odd = f64x2.mul(sine, swap(f64x2.sub(b, c)));
      v128.store(to, f64x2.add(a, sum));
      v128.store(to + step, times(f64x2.sub(even, odd), real1, signed1));
      v128.store(to + 2 * step, times(f64x2.add(even, odd), real2, signed2));
    }
  }
}

@inline function butterflies5(from: usize, to: usize, roots: usize, size: usize, run: usize, batch: usize, isLast: bool): void {
  const fifth = ((size / 5) * batch) << 4, step = (run * batch) << 4;
  for (const end = from + fifth; from < end; to += 4 * step, roots += run << 5) {
    const flip = v128.load(FLIP), w1 = v128.load(roots), real1 = realPart(w1), signed1 = signedImaginary(w1, flip);
    const w2 = times(w1, real1, signed1), real2 = realPart(w2), signed2 = signedImaginary(w2, flip);
    const w3 = times(w2, real1, signed1), real3 = realPart(w3), signed3 = signedImaginary(w3, flip);
    const w4 = times(w2, real2, signed2), real4 = realPart(w4), signed4 = signedImaginary(w4, flip);
    const stop = from + step;
    do {
      const b = v128.load(from + fifth), c = v128.load(from + 2 * fifth), d = v128.load(from + 3 * fifth), e = v128.load(from + 4 * fifth);
      const outerSum = f64x2.add(b, e), innerSum = f64x2.add(c, d), outer = swap(f64x2.sub(b, e)), inner = swap(f64x2.sub(c, d));
      const sine1 = v128.load(ANGLES, 48), sine2 = v128.load(ANGLES, 80);
      const odd1 = multiplyAdd(sine1, outer, f64x2.mul(sine2, inner)), odd2 = multiplySubtract(sine1, inner, f64x2.mul(sine2, outer));
      const a = v128.load(from), cosine1 = v128.load(ANGLES, 32), cosine2 = v128.load(ANGLES, 64);
      const even1 = multiplyAdd(cosine1, outerSum, multiplyAdd(cosine2, innerSum, a)), even2 = multiplyAdd(cosine2, outerSum, multiplyAdd(cosine1, innerSum, a));
      v128.store(to, f64x2.add(a, f64x2.add(outerSum, innerSum)));
      v128.store(to + step, twiddled(f64x2.sub(even1, odd1), real1, signed1, isLast));
      v128.store(to + 4 * step, twiddled(f64x2.add(even1, odd1), real4, signed4, isLast));
      v128.store(to + 2 * step, twiddled(f64x2.sub(even2, odd2), real2, signed2, isLast));
      v128.store(to + 3 * step, twiddled(f64x2.add(even2, odd2), real3, signed3, isLast));
      from += 16;
      to += 16;
    } while (from < stop);
  }
}

export function pass5(from: usize, to: usize, roots: usize, size: usize, run: usize, batch: usize): void {
  if (run * 5 === size) butterflies5(from, to, roots, size, run, batch, true);
  else butterflies5(from, to, roots, size, run, batch, false);
}

@inline function storePair(to: usize, distance: usize, a: v128, b: v128): void {
  v128.store(to, f64x2.add(a, b));
  v128.store(to + distance, f64x2.sub(a, b));
}

/** The last pass, when the others leave a factor of two. */
export function pass2(from: usize, to: usize, roots: usize, size: usize, run: usize, batch: usize): void {
  const half = (size * batch) << 3;
  for (const end = from + half; from < end; from += 16, to += 16) storePair(to, half, v128.load(from), v128.load(from + half));
}

/** The last pass, when the others leave a factor of eight. */
export function pass8(from: usize, to: usize, roots: usize, size: usize, run: usize, batch: usize): void {
  const conjugate = v128.load(FLIP, 16), root = v128.load(ANGLES, 96);
  const eighth = (size * batch) << 1, half = eighth * 4;
  for (const end = from + eighth; from < end; from += 16, to += 16) {
    const a = v128.load(from), e = v128.load(from + half), c = v128.load(from + 2 * eighth), g = v128.load(from + 6 * eighth);
    const ae = f64x2.add(a, e), aLessE = f64x2.sub(a, e), cg = f64x2.add(c, g), cLessG = turn(f64x2.sub(c, g), conjugate);
    const b = v128.load(from + eighth), f = v128.load(from + 5 * eighth), d = v128.load(from + 3 * eighth), h = v128.load(from + 7 * eighth);
    const bf = f64x2.add(b, f), bLessF = f64x2.sub(b, f), dh = f64x2.add(d, h), dLessH = turn(f64x2.sub(d, h), conjugate);
    storePair(to, half, f64x2.add(ae, cg), f64x2.add(bf, dh));
    storePair(to + 2 * eighth, half, f64x2.sub(ae, cg), turn(f64x2.sub(bf, dh), conjugate));
    const first = f64x2.add(bLessF, dLessH), third = f64x2.sub(bLessF, dLessH);
    storePair(to + eighth, half, f64x2.add(aLessE, cLessG), f64x2.mul(root, f64x2.add(turn(first, conjugate), first)));
    storePair(to + 3 * eighth, half, f64x2.sub(aLessE, cLessG), f64x2.mul(root, f64x2.sub(turn(third, conjugate), third)));
  }
}

@inline function untangleAt(low: usize, high: usize, real: v128, signed: v128, half: v128, conjugate: v128): void {
  const a = v128.load(low), b = v128.xor(v128.load(high), conjugate);
  const even = f64x2.mul(f64x2.add(a, b), half), odd = times(f64x2.sub(a, b), real, signed);
  v128.store(high, v128.xor(f64x2.sub(even, odd), conjugate));
  v128.store(low, f64x2.add(even, odd));
}

@inline function untangleRows(data: usize, roots: usize, size: usize, row: usize, isSingle: bool): void {
  const flip = v128.load(FLIP), conjugate = v128.load(FLIP, 16), half = f64x2.splat(0.5);
  for (let low = data, high = data + size * row; low <= high; low += row, high -= row, roots += 16) {
    // The root over 2i.
    const root = f64x2.mul(turn(v128.load(roots), conjugate), half), real = realPart(root), signed = signedImaginary(root, flip);
    untangleAt(low, high, real, signed, half, conjugate);
    if (!isSingle) for (let offset: usize = 16; offset < row; offset += 16) untangleAt(low + offset, high + offset, real, signed, half, conjugate);
  }
}

/** Turns the transform of 2 · `size` real values, taken as `size` complex ones, into bins 0 to `size` of their own. */
export function untangle(data: usize, roots: usize, size: usize, batch: usize): void {
  memory.copy(data + ((size * batch) << 4), data, batch << 4);
  if (batch === 1) untangleRows(data, roots, size, 16, true);
  else untangleRows(data, roots, size, batch << 4, false);
}

/** to ← `length` real values, which `from` holds in pairs, times the conjugate of `chirp`. */
export function modulate(from: usize, to: usize, chirp: usize, length: usize, batch: usize): void {
  const conjugate = v128.load(FLIP, 16);
  for (let t: usize = 0; t < length; t++) {
    const factor = v128.xor(v128.load(chirp + (t << 4)), conjugate);
    let at = from + (((t >> 1) * batch) << 4) + ((t & 1) << 3);
    for (const stop = to + (batch << 4); to < stop; to += 16, at += 16) v128.store(to, f64x2.mul(v128.load64_splat(at), factor));
  }
}

/** data ← the conjugate of data · factors, for `count` numbers of each transform. */
export function conjugateProduct(data: usize, factors: usize, count: usize, batch: usize): void {
  const flip = v128.load(FLIP), conjugate = v128.load(FLIP, 16);
  for (const end = factors + (count << 4); factors < end; factors += 16) {
    const factor = v128.load(factors), real = realPart(factor), signed = signedImaginary(factor, flip);
    for (const stop = data + (batch << 4); data < stop; data += 16) v128.store(data, v128.xor(times(v128.load(data), real, signed), conjugate));
  }
}

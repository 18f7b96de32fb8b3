// What comes before and after the Fourier transforms of a batch of segments, in the same memory.
import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';
import { lanesTotal } from '../../numerics/assembly/shared/lanes';

export * from '../../numerics/assembly/fft';

@inline function meanOf(values: usize, length: usize): f64 {
  const end = values + (length << 3);
  let first = f64x2.splat(0), second = first;
  for (; values + 64 <= end; values += 64) {
    first = f64x2.add(first, f64x2.add(v128.load(values), v128.load(values, 16)));
    second = f64x2.add(second, f64x2.add(v128.load(values, 32), v128.load(values, 48)));
  }
  let total = lanesTotal(f64x2.add(first, second));
  for (; values < end; values += 8) total += load<f64>(values);
  return total / <f64>length;
}

/** Of the least-squares line. Samples as far from the middle are taken together, so the level cancels exactly. */
@inline function slopeOf(values: usize, length: usize): f64 {
  const n = <f64>length;
  let total = 0.0;
  for (let last = values + ((length - 1) << 3), distance = n - 1; values < last; values += 8, last -= 8, distance -= 2)
    total += distance * (load<f64>(last) - load<f64>(values));
  return (6 * total) / (n * (n * n - 1));
}

@inline function taperAt(to: usize, samples: usize, taper: usize, trend: v128): void {
  v128.store(to, f64x2.mul(f64x2.sub(v128.load(samples), trend), v128.load(taper)));
}

/**
 * Lays out `count` segments of `length` samples, `step` apart, as the transforms' input: less a polynomial of `terms`
 * terms, and tapered. The taper is followed by a zero.
 */
export function frame(samples: usize, step: usize, count: usize, length: usize, terms: i32, taper: usize, input: usize): void {
  const row = count << 4, bytes = length << 3;
  for (const end = input + row; input < end; input += 16, samples += step << 3) {
    const slope = terms > 1 ? slopeOf(samples, length) : 0, start = terms > 0 ? meanOf(samples, length) - (slope * <f64>(length - 1)) / 2 : 0;
    const level = f64x2.splat(start), slopes = f64x2.splat(slope), two = f64x2.splat(2);
    let offset: usize = 0, to = input;
    // A loop this short spends most of its time on itself, unless it is unrolled.
    for (; slope === 0 && offset + 64 <= bytes; offset += 64, to += row << 2) {
      taperAt(to, samples + offset, taper + offset, level);
      taperAt(to + row, samples + offset + 16, taper + offset + 16, level);
      taperAt(to + row * 2, samples + offset + 32, taper + offset + 32, level);
      taperAt(to + row * 3, samples + offset + 48, taper + offset + 48, level);
    }
    for (let indices = f64x2(0, 1); offset < bytes; offset += 16, to += row, indices = f64x2.add(indices, two))
      taperAt(to, samples + offset, taper + offset, multiplyAdd(slopes, indices, level));
  }
}

@inline function withSquare(total: v128, at: usize): v128 {
  const z = v128.load(at);
  return multiplyAdd(z, z, total);
}

/** sums[k] += |X[k]|² for each of `count` transforms. It takes two bins at a time, and so may write one past the last. */
export function addSquares(sums: usize, transforms: usize, bins: usize, count: usize): void {
  const row = count << 4;
  for (const end = sums + (bins << 3); sums < end; sums += 16, transforms += row) {
    let first = f64x2.splat(0), second = first;
    const stop = transforms + row, next = select<usize>(row, 0, sums + 8 < end);
    do {
      first = withSquare(first, transforms);
      second = withSquare(second, transforms + next);
      transforms += 16;
    } while (transforms < stop);
    v128.store(sums, f64x2.add(v128.load(sums), f64x2.add(f64x2.shuffle(first, second, 0, 2), f64x2.shuffle(first, second, 1, 3))));
  }
}

/** conj(X[k]) · Y[k] for each of `count` pairs of transforms, added to `real` and `imaginary`. */
export function addProducts(real: usize, imaginary: usize, first: usize, second: usize, bins: usize, count: usize): void {
  for (const end = real + (bins << 3); real < end; real += 8, imaginary += 8) {
    let straight = f64x2.splat(0), crossed = straight;
    for (const stop = first + (count << 4); first < stop; first += 16, second += 16) {
      const x = v128.load(first), y = v128.load(second);
      straight = multiplyAdd(x, y, straight);
      crossed = multiplyAdd(x, f64x2.shuffle(y, y, 1, 0), crossed);
    }
    store<f64>(real, load<f64>(real) + lanesTotal(straight));
    store<f64>(imaginary, load<f64>(imaginary) + (f64x2.extract_lane(crossed, 0) - f64x2.extract_lane(crossed, 1)));
  }
}

/** Writes factors[k] · |X[k]|² for each of `count` transforms side by side, in rows that lie `stride` apart. */
export function writeSquares(to: usize, stride: usize, transforms: usize, factors: usize, bins: usize, count: usize): void {
  for (const end = factors + (bins << 3); factors < end; factors += 8, to += stride << 3, transforms += count << 4) {
    const factor = v128.load64_splat(factors);
    for (let offset: usize = 0; offset < count << 3; offset += 16) {
      const first = v128.load(transforms + (offset << 1)), second = v128.load(transforms + (offset << 1), 16);
      const real = f64x2.shuffle(first, second, 0, 2), imaginary = f64x2.shuffle(first, second, 1, 3);
      v128.store(to + offset, f64x2.mul(factor, multiplyAdd(real, real, f64x2.mul(imaginary, imaginary))));
    }
  }
}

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

/**
 * Lays out `count` segments of `length` samples, `step` apart, as the transforms' input: less a polynomial of `terms`
 * terms, and tapered. The taper is followed by a zero.
 */
export function frame(samples: usize, step: usize, count: usize, length: usize, terms: i32, taper: usize, input: usize): void {
  const row = count << 4, bytes = length << 3;
  for (const end = input + row; input < end; input += 16, samples += step << 3) {
    const slope = terms > 1 ? slopeOf(samples, length) : 0, start = terms > 0 ? meanOf(samples, length) - (slope * <f64>(length - 1)) / 2 : 0;
    const level = f64x2.splat(start), slopes = f64x2.splat(slope), two = f64x2.splat(2);
    let indices = f64x2(0, 1);
    for (let offset: usize = 0, to = input; offset < bytes; offset += 16, to += row) {
      v128.store(to, f64x2.mul(f64x2.sub(v128.load(samples + offset), multiplyAdd(slopes, indices, level)), v128.load(taper + offset)));
      indices = f64x2.add(indices, two);
    }
  }
}

/** sums[k] += |X[k]|² for each of `count` transforms. */
export function addSquares(sums: usize, transforms: usize, bins: usize, count: usize): void {
  for (const end = sums + (bins << 3); sums < end; sums += 8) {
    let total = f64x2.splat(0);
    for (const stop = transforms + (count << 4); transforms < stop; transforms += 16) {
      const z = v128.load(transforms);
      total = multiplyAdd(z, z, total);
    }
    store<f64>(sums, load<f64>(sums) + lanesTotal(total));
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

import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';

/** values ← (values − level − slope · index) · taper. */
export function detrendAndTaper(values: usize, taper: usize, count: usize, level: f64, slope: f64): void {
  const levels = f64x2.splat(level), slopes = f64x2.splat(slope), two = f64x2.splat(2);
  let indices = f64x2(0, 1);
  for (let offset: usize = 0; offset < count << 3; offset += 16) {
    v128.store(values + offset, f64x2.mul(f64x2.sub(v128.load(values + offset), multiplyAdd(slopes, indices, levels)), v128.load(taper + offset)));
    indices = f64x2.add(indices, two);
  }
}

/** sums[k] += |transform[k]|². */
export function addSquares(sums: usize, transform: usize, count: usize): void {
  for (const end = sums + (count << 3); sums < end; sums += 16, transform += 32) {
    const first = v128.load(transform), second = v128.load(transform, 16);
    const real = f64x2.shuffle(first, second, 0, 2), imaginary = f64x2.shuffle(first, second, 1, 3);
    v128.store(sums, multiplyAdd(real, real, multiplyAdd(imaginary, imaginary, v128.load(sums))));
  }
}

/** The sum of `count` values, which are followed by zeros up to a multiple of 8. */
export function total(values: usize, count: usize): f64 {
  let first = f64x2.splat(0), second = first;
  for (const end = values + (count << 3); values < end; values += 64) {
    first = f64x2.add(first, f64x2.add(v128.load(values), v128.load(values, 16)));
    second = f64x2.add(second, f64x2.add(v128.load(values, 32), v128.load(values, 48)));
  }
  const lanes = f64x2.add(first, second);
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';

@inline function squareAt(real: usize, imaginary: usize): void {
  const x = v128.load(real), y = v128.load(imaginary);
  v128.store(real, multiplyAdd(x, x, f64x2.mul(y, y)));
}

/** real ← real² + imaginary². */
export function squaredMagnitudes(real: usize, imaginary: usize, count: usize): void {
  for (const end = real + (count << 3); real < end; real += 64, imaginary += 64) {
    squareAt(real, imaginary);
    squareAt(real + 16, imaginary + 16);
    squareAt(real + 32, imaginary + 32);
    squareAt(real + 48, imaginary + 48);
  }
}

function raise(stretch: usize, ratio: f64, down: f64, up: f64): void {
  const distance = Math.log(ratio) * (ratio > 1 ? down : up);
  if (distance > load<f64>(stretch)) store<f64>(stretch, distance);
}

/** With r = median · inverse: stretch ← max(stretch, down · ln r, up · ln r). Since |ln r| ≤ |r − 1|/√r, few need the logarithm. */
export function raiseStretches(stretches: usize, inverses: usize, count: usize, median: f64, down: f64, up: f64): void {
  const medians = f64x2.splat(median), downs = f64x2.splat(down), ups = f64x2.splat(up), one = f64x2.splat(1);
  for (const end = stretches + (count << 3); stretches < end; stretches += 16, inverses += 16) {
    const ratio = f64x2.mul(medians, v128.load(inverses)), excess = f64x2.sub(ratio, one), stretch = v128.load(stretches);
    const bound = f64x2.pmax(f64x2.mul(excess, downs), f64x2.mul(excess, ups));
    const mayRise = i64x2.bitmask(f64x2.gt(f64x2.mul(bound, bound), f64x2.mul(f64x2.mul(stretch, stretch), ratio)));
    if (!mayRise) continue;
    if (mayRise & 1) raise(stretches, f64x2.extract_lane(ratio, 0), down, up);
    if (mayRise & 2) raise(stretches + 8, f64x2.extract_lane(ratio, 1), down, up);
  }
}

import { checkpoint, SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/moving-average.js';

const CHUNK = 2040;

const simd = new SimdModule<{ slide(...numbers: number[]): void }>(binaries);

/** Writes xₜ + sign · Σ coefficients[k] · xₜ₋₁₋ₖ, for each t with a whole past, to the start of `into`, which may be `x`. */
export function movingAverage(
  x: Float64Array,
  coefficients: Float64Array,
  sign: 1 | -1,
  into: Float64Array,
): Float64Array {
  const order = coefficients.length;
  const [window, weights, results] = simd.scratch(CHUNK + order, order + 1, CHUNK);
  for (let k = 0; k < order; k++) weights[order - 1 - k] = sign * coefficients[k];
  weights[order] = 1;
  for (let first = 0; first < x.length - order; first += CHUNK) {
    checkpoint();
    const count = Math.min(CHUNK, x.length - order - first);
    window.set(x.subarray(first, first + count + order));
    simd.functions.slide(window.byteOffset, count, weights.byteOffset, order + 1, results.byteOffset);
    into.set(results.subarray(0, count), first);
  }
  return into.subarray(0, x.length - order);
}

import { binaries } from '../generated/elementwise.js';
import { SimdModule } from '../simd.js';

const simd = new SimdModule<{ exponentiate(values: number, count: number, scale: number): void }>(binaries);

const CHUNK = 4096;

let work: Float64Array | undefined;

/** values ← e^(scale · values), several times faster than `Math.exp`. */
export function exponentiate(values: Float64Array, scale = 1): Float64Array {
  work ??= simd.scratch(CHUNK)[0];
  for (let start = 0; start < values.length; start += CHUNK) {
    const part = values.subarray(start, start + CHUNK);
    work.set(part);
    simd.functions.exponentiate(work.byteOffset, part.length, scale);
    part.set(work.subarray(0, part.length));
  }
  return values;
}

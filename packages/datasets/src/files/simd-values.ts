// The functions of assembly/values.ts, on arrays of any length.
import { copyInto, SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/values.js';
import type { Packed } from './binary.js';

const CHUNK = 4096;
const MOST_STRIDE = 16;
// Fewer values are not worth the two copies.
const FEWEST = 64;
const ROUTINES: Partial<Record<string, 'u1' | 'i2'>> = { '<u1': 'u1', '>u1': 'u1', '|u1': 'u1', '<i2': 'i2' };

const simd = new SimdModule<Record<'u1' | 'i2' | 'leastAbove', (...numbers: number[]) => number>>(binaries);
let scratch: { stored: Uint8Array; chunk: Float64Array } | undefined;

function layOut(): NonNullable<typeof scratch> {
  const [{ buffer, byteOffset, byteLength }, chunk] = simd.scratch((CHUNK * MOST_STRIDE) / 8, CHUNK + 8);
  return { stored: new Uint8Array(buffer, byteOffset, byteLength), chunk };
}

/** Unpacks the types of most pictures and recordings. False for all else. */
export function widenInto(into: Float64Array, to: number, bytes: Uint8Array, packed: Required<Packed>): boolean {
  const { type, offset, count, stride, gain, shift } = packed;
  const routine = ROUTINES[type];
  if (!routine || count < FEWEST || stride > MOST_STRIDE) return false;
  const { stored, chunk } = (scratch ??= layOut());
  for (let done = 0; done < count; done += CHUNK) {
    const [from, length] = [offset + done * stride, Math.min(CHUNK, count - done)];
    stored.set(bytes.subarray(from, from + length * stride));
    simd.functions[routine](stored.byteOffset, stride, length, gain, shift, chunk.byteOffset);
    copyInto(into, chunk.subarray(0, length), to + done);
  }
  return true;
}

/** The least of the values that lie above `floor`. */
export function leastAbove(values: Float64Array, floor: number): number {
  const { chunk } = (scratch ??= layOut());
  let least = Infinity;
  for (let done = 0; done < values.length; done += CHUNK) {
    const part = values.subarray(done, done + CHUNK);
    copyInto(chunk, part).fill(NaN, part.length, part.length + 8);
    least = Math.min(least, simd.functions.leastAbove(chunk.byteOffset, part.length, floor));
  }
  return least;
}

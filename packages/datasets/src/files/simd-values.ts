// The functions of assembly/values.ts, on arrays of any length.
import { copyInto, SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/values.js';
import type { Packed } from './binary.js';

const CHUNK = 16384;
const VECTOR_BYTES = 16;
export const STAGED_BYTES = 2 ** 19;
// Fewer values are not worth the two copies.
const FEWEST = 64;
const WIDENED = /^.(i[1-4]|[ub][12])$/;
const ZERO_BYTE = 0x80;

const simd = new SimdModule<Record<'widen' | 'leastAbove', (...numbers: number[]) => number>>(binaries);
let scratch: { stored: Buffer; chunk: Float64Array } | undefined;

function layOut(): NonNullable<typeof scratch> {
  const [{ buffer, byteOffset }, chunk] = simd.scratch(STAGED_BYTES / 8 + VECTOR_BYTES, CHUNK + 8);
  return { stored: Buffer.from(buffer, byteOffset, STAGED_BYTES), chunk };
}

/** Room for bytes that `widenInto` then need not copy. It is valid until this thread next unpacks other bytes. */
export function roomToUnpack(length: number): Buffer {
  return length <= STAGED_BYTES ? (scratch ??= layOut()).stored.subarray(0, length) : Buffer.allocUnsafeSlow(length);
}

/** Which bytes make up a 32-bit integer for the value at `start`. One with a sign takes the high end, and is scaled back. */
function picksOf(type: string, start: number): number {
  const size = Number(type[2]);
  const lowest = type[1] === 'i' ? 4 - size : 0;
  let picks = 0;
  for (let place = 0; place < 4; place++) {
    const byte = place - lowest;
    picks |= (byte < 0 || byte >= size ? ZERO_BYTE : start + (type[0] === '>' ? size - 1 - byte : byte)) << (8 * place);
  }
  return picks;
}

/** Unpacks the whole numbers of pictures and recordings. False for all else. */
export function widenInto(into: Float64Array, to: number, bytes: Uint8Array, packed: Required<Packed>): boolean {
  const { type, offset, count, stride, shift, runs, gap } = packed;
  const size = Number(type[2]);
  if (runs * count < FEWEST || stride + size > VECTOR_BYTES || !WIDENED.test(type)) return false;
  const { stored, chunk } = (scratch ??= layOut());
  const isStaged = bytes.buffer === stored.buffer;
  const [low, high] = [picksOf(type, 0), picksOf(type, stride)];
  const gain = type[1] === 'i' ? packed.gain / 256 ** (4 - size) : packed.gain;
  const [{ widen }, origin, target] = [simd.functions, (isStaged ? bytes : stored).byteOffset, chunk.byteOffset];
  let filled = 0;
  function flush(): void {
    copyInto(into, chunk.subarray(0, filled), to);
    to += filled;
    filled = 0;
  }
  for (let run = 0; run < runs; run++) {
    for (let done = 0; done < count;) {
      const from = offset + run * gap + done * stride;
      const length = Math.min(CHUNK - filled, count - done);
      if (!isStaged) copyInto(stored, bytes.subarray(from, from + length * stride));
      widen(isStaged ? origin + from : origin, stride, length, low, high, gain, shift, target + 8 * filled);
      done += length;
      filled += length;
      if (filled === CHUNK) flush();
    }
  }
  flush();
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

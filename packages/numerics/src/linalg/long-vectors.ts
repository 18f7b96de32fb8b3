// Vector operations by the native library, which is several times as fast from a few hundred entries on.
import * as loops from '../arrays/vectors.js';
import { backend, hasBackend } from './backend.js';
import { block } from './block.js';
import { place } from './operations.js';

// The library counts entries in 32 bits.
const [SHORTEST, LONGEST] = [256, 2 ** 31 - 1];
const WORTH_LOADING = 2 ** 17;
const CACHED_LENGTH = 4096;

const isLong = ({ length }: Float64Array): boolean => length >= SHORTEST && length <= LONGEST;

let differences: Float64Array | undefined;

export function longDot(a: Float64Array, b: Float64Array): number {
  return ((isLong(a) && b.length >= a.length && backend().dot) || loops.dot)(a, b);
}

/** For checks of input: it is NaN if a value is, and finite only if all are. Short input does not wait for the library to load. */
export function sumOfSquares(values: Float64Array): number {
  return (hasBackend() || values.length >= WORTH_LOADING ? longDot : loops.dot)(values, values);
}

/** target += scale · source. */
export function longAddScaled(target: Float64Array, scale: number, source: Float64Array): void {
  const fits = isLong(source) && target.length >= source.length;
  ((fits && backend().addScaled) || loops.addScaled)(target, scale, source);
}

export function longSquaredDistance(a: Float64Array, b: Float64Array): number {
  if (!isLong(a) || !backend().dot) return loops.squaredDistance(a, b);
  differences ??= new Float64Array(CACHED_LENGTH);
  let total = 0;
  for (let start = 0; start < a.length; start += CACHED_LENGTH) {
    const part = a.subarray(start, start + CACHED_LENGTH);
    const own = differences.subarray(0, part.length);
    place(block(1, part.length, part), block(1, part.length, own));
    longAddScaled(own, -1, b.subarray(start, start + part.length));
    total += longDot(own, own);
  }
  return total;
}

import { platform } from '#platform';
import { NDArray, sizeOf } from './ndarray.js';

// Shorter arrays are cheaper to copy to a worker than to share.
const SHARED_FROM = 4096;
// Node 20 has no view of more than 4 GB.
const QUICK_COPY_BYTES = { from: 2 ** 13, below: 2 ** 32 };
const CHECKED_FROM_BYTES = 2 ** 26;

/** Of the machine, or of the container or scheduled job. */
export function memoryBytes(): number {
  return platform.memoryBytes();
}

function refuseBeyondMemory(what: string, length: number, wayOut: string): void {
  const bytes = 8 * length;
  if (bytes < CHECKED_FROM_BYTES || bytes <= platform.memoryBytes()) return;
  const gigabytes = (count: number): string => `${(count / 1e9).toFixed(1)} GB`;
  throw new RangeError(
    `${what} needs ${gigabytes(bytes)}, and the limit here is ${gigabytes(platform.memoryBytes())}. ${wayOut}`,
  );
}

/** Before any work, refuses a job that needs `length` numbers in memory, or makes room for it. `wayOut` says what to do instead. */
export function requireMemory(what: string, length: number, wayOut: string): void {
  refuseBeyondMemory(what, length, wayOut);
  platform.expectBytes?.(8 * length);
}

/** Before a job that does little but fill new arrays. Frees those that were dropped, whose memory the cache may still hold. */
export function reuseMemory(): void {
  platform.reuseMemory?.();
}

/** Zeros that every thread can write to. */
export function allocateShared(length: number): Float64Array {
  refuseBeyondMemory(`An array of ${length} numbers`, length, 'Use a smaller input.');
  return platform.allocateShared(length);
}

/** Zeros, which threads can share when there are enough of them for that to pay. */
export function allocate(length: number): Float64Array {
  return length < SHARED_FROM ? new Float64Array(length) : allocateShared(length);
}

export function zeros(shape: readonly number[]): NDArray {
  return new NDArray(allocate(sizeOf(shape)), shape);
}

/** `target.set(source, offset)`, but quicker for long shared arrays. Returns `target`. */
export function copyInto<Values extends Float64Array | Uint8Array>(
  target: Values,
  source: ArrayLike<number>,
  offset = 0,
): Values {
  const { length } = source;
  const bytes = length * target.BYTES_PER_ELEMENT;
  const isWorthIt =
    bytes >= QUICK_COPY_BYTES.from && bytes < QUICK_COPY_BYTES.below && offset + length <= target.length;
  const isAlike = source instanceof (target instanceof Float64Array ? Float64Array : Uint8Array);
  if (isWorthIt && platform.copy && isAlike && source.buffer !== target.buffer)
    platform.copy(target.subarray(offset, offset + length), source);
  else target.set(source, offset);
  return target;
}

export function copyOf(values: ArrayLike<number>): Float64Array {
  return copyInto(allocate(values.length), values);
}

export function sharedCopyOf(values: Float64Array): Float64Array {
  return copyInto(allocateShared(values.length), values);
}

export function isShared(values: ArrayBufferView): boolean {
  return !(values.buffer instanceof ArrayBuffer);
}

/** `values`, or a copy of them, in a form that is cheap to send to workers for reading. */
export function share(values: Float64Array): Float64Array {
  return isShared(values) || platform.threads() === 1 ? values : copyOf(values);
}

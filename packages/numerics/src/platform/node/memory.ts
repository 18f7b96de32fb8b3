import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { koffi } from './koffi.js';

const COLLECT_AFTER_BYTES = 80e6;
const HUGE_PAGES_FROM_BYTES = 2 ** 22;
const MADV_HUGEPAGE = 14;
const PAGE_BYTES = 4096;

let collector: (() => void) | undefined;
let allocatedBytes = 0;
let collectedAt = 0;

const counted = new WeakSet<ArrayBufferLike>();

/** The size of the buffers within `value` that no earlier call has counted. */
export function newBytesIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (!ArrayBuffer.isView(value)) return Object.values(value).reduce((total, part) => total + newBytesIn(part), 0);
  if (counted.has(value.buffer)) return 0;
  counted.add(value.buffer);
  return value.buffer.byteLength;
}

/**
 * V8 does not count shared memory when it decides to collect garbage, so unused results would pile up. A collection
 * also discards optimised code, so it waits until `allocated` has grown by `threshold`.
 */
export function collectIfGrown(allocated: number, threshold = COLLECT_AFTER_BYTES): void {
  if (allocated - collectedAt < threshold) return;
  if (!collector) setFlagsFromString('--expose-gc');
  collector ??= runInNewContext('gc') as () => void;
  collector();
  collectedAt = allocated;
}

let madvise: ((address: Uint8Array, bytes: number, advice: number) => number) | undefined;

// Faulting in 4 kB pages one at a time takes longer than computing a kernel matrix.
function useHugePages(buffer: SharedArrayBuffer): void {
  madvise ??= koffi().load(null).func('int madvise(void *, size_t, int)');
  const toBoundary = PAGE_BYTES - Number(koffi().address(new Uint8Array(buffer)) % BigInt(PAGE_BYTES));
  madvise(new Uint8Array(buffer, toBoundary), buffer.byteLength - toBoundary - PAGE_BYTES, MADV_HUGEPAGE);
}

export function allocateShared(length: number): Float64Array {
  collectIfGrown(allocatedBytes);
  const buffer = new SharedArrayBuffer(8 * length);
  allocatedBytes += buffer.byteLength;
  if (process.platform === 'linux' && buffer.byteLength >= HUGE_PAGES_FROM_BYTES) useHugePages(buffer);
  return new Float64Array(buffer);
}

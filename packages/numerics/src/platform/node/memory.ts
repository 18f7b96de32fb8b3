import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { koffi } from './koffi.js';

const SPARE_BYTES = 72e6;
const SPARE_OF_LARGEST = 1.4;
// A collection takes as long as the heap is large, and a notebook's heap holds a compiler.
const SPARE_OF_HEAP = 3;
// New memory takes no room until it is written, which takes longer than this.
const SHORTEST_PAUSE_MS = 2;
const SMALL_BYTES = 1e6;
const SMALL_ONES_TOGETHER_BYTES = 8e6;
const HUGE_PAGES_FROM_BYTES = 2 ** 22;
const MADV_HUGEPAGE = 14;
const PAGE_BYTES = 4096;

let collector: ((options?: { type: 'minor' }) => void) | undefined;
let collectOthers: (() => void) | undefined;
const uncollected = { bytes: 0, largest: 0, since: -Infinity };
const small = { bytes: 0, inUseBefore: 0 };
let spareBytes = SPARE_BYTES;

const counted = new WeakSet<ArrayBufferLike>();

/** The size of the buffers within `value` that no earlier call has counted. */
export function newBytesIn(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (!ArrayBuffer.isView(value)) return Object.values(value).reduce((total, part) => total + newBytesIn(part), 0);
  if (counted.has(value.buffer)) return 0;
  counted.add(value.buffer);
  return value.buffer.byteLength;
}

/** V8 does not count shared memory when it decides to collect garbage, so unused results would pile up. */
export function collect(...options: [{ type: 'minor' }?]): void {
  if (!collector) setFlagsFromString('--expose-gc');
  collector ??= runInNewContext('gc') as () => void;
  collector(...options);
}

/** Most small arrays are freed by a minor collection, which costs far less. Of them, this counts only what stays. */
function lastingBytes(bytes: number): number {
  if (bytes >= SMALL_BYTES) return bytes;
  small.bytes += bytes;
  if (small.bytes < SMALL_ONES_TOGETHER_BYTES) return 0;
  const inUse = process.memoryUsage().arrayBuffers;
  const stayed = Math.min(small.bytes, Math.max(0, inUse - small.inUseBefore));
  Object.assign(small, { bytes: 0, inUseBefore: inUse });
  collect({ type: 'minor' });
  return stayed;
}

/** Shared memory is freed once every thread that has seen it has collected, so the workers do when this thread does. */
export function collectWith(others: () => void): void {
  collectOthers = others;
}

/** Collects garbage before `bytes` more would make too much of it. */
function makeRoom(bytes: number): void {
  const largest = Math.max(uncollected.largest, bytes);
  const isFull = uncollected.bytes + bytes > spareBytes + SPARE_OF_LARGEST * largest;
  if (isFull && performance.now() > uncollected.since + SHORTEST_PAUSE_MS) {
    collectOthers?.();
    collect();
    spareBytes = Math.max(SPARE_BYTES, SPARE_OF_HEAP * getHeapStatistics().used_heap_size);
    Object.assign(uncollected, { bytes: 0, largest: 0, since: performance.now() });
  }
  uncollected.bytes += bytes;
  uncollected.largest = Math.max(uncollected.largest, bytes);
}

let madvise: ((address: Uint8Array, bytes: number, advice: number) => number) | undefined;

// Faulting in 4 kB pages one at a time takes longer than computing a kernel matrix.
function useHugePages(buffer: SharedArrayBuffer): void {
  madvise ??= koffi().load(null).func('int madvise(void *, size_t, int)');
  const toBoundary = PAGE_BYTES - Number(koffi().address(new Uint8Array(buffer)) % BigInt(PAGE_BYTES));
  madvise(new Uint8Array(buffer, toBoundary), buffer.byteLength - toBoundary - PAGE_BYTES, MADV_HUGEPAGE);
}

export function allocateShared(length: number): Float64Array {
  makeRoom(lastingBytes(8 * length));
  const buffer = new SharedArrayBuffer(8 * length);
  if (process.platform === 'linux' && buffer.byteLength >= HUGE_PAGES_FROM_BYTES) useHugePages(buffer);
  return new Float64Array(buffer);
}

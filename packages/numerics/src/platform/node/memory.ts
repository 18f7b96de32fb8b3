import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { koffi } from './koffi.js';

/** A minor collection finds only what died young, and takes a twentieth of the time. */
export type Depth = 'minor' | 'full';

const SPARE_BYTES = 72e6;
const SPARE_OF_LARGEST = 1.4;
// A collection takes as long as the heap is large, and a notebook's heap holds a compiler.
const SPARE_OF_HEAP = 3;
// Other threads do the freeing, which is awaited for this long.
const LONGEST_WAIT_MS = 4;
const POLL_MS = 0.1;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));
const ENOUGH_FREED = 0.7;
const SMALL_BYTES = 1e6;
const SMALL_ONES_TOGETHER_BYTES = 8e6;
const HUGE_PAGES_FROM_BYTES = 2 ** 22;
const MADV_HUGEPAGE = 14;
const PAGE_BYTES = 4096;

let collector: ((options?: { type: 'minor' }) => void) | undefined;
let collectOthers: ((depth: Depth) => void) | undefined;
const uncollected = { bytes: 0, largest: 0 };
const small = { bytes: 0, inUseBefore: 0 };
/** Of the bytes that were last announced, those that have yet to come. */
let expectedBytes = 0;
let spareBytes = SPARE_BYTES;

const bytesInUse = (): number => process.memoryUsage().arrayBuffers;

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
export function collect(depth: Depth): void {
  if (!collector) setFlagsFromString('--expose-gc');
  collector ??= runInNewContext('gc') as NonNullable<typeof collector>;
  if (depth === 'minor') collector({ type: depth });
  else collector();
}

/** Most small arrays are freed by a minor collection, which costs far less. Of them, this counts only what stays. */
function lastingBytes(bytes: number): number {
  if (bytes >= SMALL_BYTES) return bytes;
  small.bytes += bytes;
  if (small.bytes < SMALL_ONES_TOGETHER_BYTES) return 0;
  const inUse = bytesInUse();
  const stayed = Math.min(small.bytes, Math.max(0, inUse - small.inUseBefore));
  Object.assign(small, { bytes: 0, inUseBefore: inUse });
  collect('minor');
  return stayed;
}

/** Shared memory is freed once every thread that has seen it has collected, so the workers do when this thread does. */
export function collectWith(others: (depth: Depth) => void): void {
  collectOthers = others;
}

/** Collects on every thread, fully only if a minor collection leaves too many of `bytes`. Returns how many may be left. */
function collectEverywhere(bytes: number): number {
  const before = bytesInUse();
  collectOthers?.('minor');
  collect('minor');
  for (const end = performance.now() + LONGEST_WAIT_MS; performance.now() < end;) {
    Atomics.wait(NEVER_SET, 0, 0, POLL_MS);
    const freed = before - bytesInUse();
    if (freed >= ENOUGH_FREED * bytes) return Math.max(0, bytes - freed);
  }
  collectOthers?.('full');
  collect('full');
  spareBytes = Math.max(SPARE_BYTES, SPARE_OF_HEAP * getHeapStatistics().used_heap_size);
  return 0;
}

/** Collects garbage if `bytes` more would make too much of it. */
function makeRoom(bytes: number): void {
  if (uncollected.bytes + bytes <= spareBytes + SPARE_OF_LARGEST * Math.max(uncollected.largest, bytes)) return;
  Object.assign(uncollected, { bytes: collectEverywhere(uncollected.bytes), largest: 0 });
}

/**
 * Makes room before a job begins. A collection in the middle of one ages the objects that will hold its arrays, and then
 * only a full collection can free those.
 */
export function expectBytes(bytes: number): void {
  if (bytes < SMALL_BYTES) return;
  makeRoom(bytes);
  expectedBytes = bytes;
}

function count(bytes: number): void {
  if (bytes > expectedBytes) makeRoom(bytes);
  expectedBytes = Math.max(0, expectedBytes - bytes);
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
  count(lastingBytes(8 * length));
  const buffer = new SharedArrayBuffer(8 * length);
  if (process.platform === 'linux' && buffer.byteLength >= HUGE_PAGES_FROM_BYTES) useHugePages(buffer);
  return new Float64Array(buffer);
}

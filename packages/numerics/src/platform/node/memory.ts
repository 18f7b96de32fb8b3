import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { koffi } from './koffi.js';

// A collection in the middle of a job ages its arrays, so one that was not announced may allocate this much first.
const YOUNG_BYTES = 22e6;
const JOB_OF_LARGEST = 1.4;
const SPARE_BYTES = 72e6;
// From so many times the spare bytes on, a full collection costs little beside filling the array.
const HUGE_OF_SPARE = 4;
// A collection takes as long as the heap is large, and a notebook's heap holds a compiler.
const SPARE_OF_HEAP = 3;
// A worker may still be letting go of its last job, which is awaited for this long.
const LONGEST_WAIT_MS = 4;
const POLL_MS = 0.1;
const NEVER_SET = new Int32Array(new SharedArrayBuffer(4));
/** From this size on, filling memory that the cache still holds saves more than a minor collection costs. */
export const WORTH_REUSING_BYTES = 2e6;
const SMALL_BYTES = 2e5;
const LARGEST_REUSED_BYTES = 33e6;
const HUGE_PAGES_FROM_BYTES = 2 ** 22;
const MADV_HUGEPAGE = 14;
const PAGE_BYTES = 4096;

let collector: ((options?: { type: 'minor' }) => void) | undefined;
let collectOthers: (() => void) | undefined;
/** Allocated since the last collection: in all, and as one array. */
const young = { bytes: 0, largest: 0 };
/** The least that has been in use since the last full collection, which is taken to be alive. */
let heldBytes = Infinity;
/** Of the bytes that were last announced, those that have yet to come. */
let expectedBytes = 0;
let expiry: Promise<unknown> | undefined;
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

/** V8 does not count shared memory when it decides to collect garbage. A minor collection finds only what died young. */
export function collect(depth: 'minor' | 'full'): void {
  if (!collector) {
    setFlagsFromString('--expose-gc');
    // Freed by another thread, a block would come back too late for the array that is about to be made.
    setFlagsFromString('--no-concurrent-array-buffer-sweeping');
    collector = runInNewContext('gc') as NonNullable<typeof collector>;
    // Once glibc has freed a block of this size, it keeps smaller ones for reuse. Fresh pages cost several times as much.
    new SharedArrayBuffer(LARGEST_REUSED_BYTES);
  }
  if (depth === 'minor') collector({ type: depth });
  else collector();
}

/** Shared memory is freed once every thread that has seen it has collected, so the workers collect fully when this thread does. */
export function collectWith(others: () => void): void {
  collectOthers = others;
}

/** Before `bytes` more are allocated, once `dueBytes` have been. It collects fully only if a minor collection leaves too much. */
function makeRoom(bytes: number, dueBytes: number): void {
  // A much smaller array after a large one is likely part of the same job.
  const isDue =
    2 * bytes < young.largest ? young.bytes >= YOUNG_BYTES + JOB_OF_LARGEST * young.largest : young.bytes >= dueBytes;
  if (isDue || bytes > spareBytes) reclaim(bytes);
}

function fallsTo(bytes: number): boolean {
  for (const end = performance.now() + LONGEST_WAIT_MS; bytesInUse() > bytes; Atomics.wait(NEVER_SET, 0, 0, POLL_MS))
    if (performance.now() > end) return false;
  return true;
}

function reclaim(bytes: number): void {
  const inUse = bytesInUse();
  heldBytes = Math.min(heldBytes, Math.max(0, inUse - young.bytes));
  // A huge array must not come on top of an old one that has died meanwhile.
  const isHuge = bytes > Math.max(HUGE_OF_SPARE * spareBytes, heldBytes / 4);
  const most = (isHuge ? 0 : heldBytes) + (bytes > spareBytes ? spareBytes / 2 : spareBytes);
  Object.assign(young, { bytes: 0, largest: 0 });
  collect('minor');
  if (inUse <= most || fallsTo(most)) return;
  collectOthers?.();
  collect('full');
  heldBytes = Infinity;
  spareBytes = Math.max(SPARE_BYTES, SPARE_OF_HEAP * getHeapStatistics().used_heap_size);
}

/** Frees what earlier calls have dropped, for a job that cannot yet tell its size. */
export function reuseMemory(): void {
  if (young.bytes >= WORTH_REUSING_BYTES) reclaim(0);
}

/**
 * Makes room before a job begins. A collection in the middle of one ages the objects that will hold its arrays, and then
 * only a full collection can free those.
 */
export function expectBytes(bytes: number): void {
  // A part of a job is covered by the whole.
  if (bytes < SMALL_BYTES || bytes <= expectedBytes) return;
  makeRoom(bytes - expectedBytes, WORTH_REUSING_BYTES);
  expectedBytes = bytes;
  // A job may need less than it announced, and is over when the calling code yields.
  expiry ??= Promise.resolve().then(() => ([expectedBytes, expiry] = [0, undefined]));
}

function count(bytes: number): void {
  if (bytes > expectedBytes) makeRoom(bytes - expectedBytes, YOUNG_BYTES);
  expectedBytes = Math.max(0, expectedBytes - bytes);
  young.bytes += bytes;
  young.largest = Math.max(young.largest, bytes);
}

let madvise: ((address: Uint8Array, bytes: number, advice: number) => number) | undefined;

// Faulting in 4 kB pages one at a time takes longer than computing a kernel matrix.
export function useHugePages(buffer: ArrayBufferLike): void {
  if (process.platform !== 'linux' || buffer.byteLength < HUGE_PAGES_FROM_BYTES) return;
  madvise ??= koffi().load(null).func('int madvise(void *, size_t, int)');
  const toBoundary = PAGE_BYTES - Number(koffi().address(new Uint8Array(buffer)) % BigInt(PAGE_BYTES));
  madvise(new Uint8Array(buffer, toBoundary), buffer.byteLength - toBoundary - PAGE_BYTES, MADV_HUGEPAGE);
}

export function allocateShared(length: number): Float64Array {
  count(8 * length);
  const buffer = new SharedArrayBuffer(8 * length);
  useHugePages(buffer);
  return new Float64Array(buffer);
}

import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { koffi } from './koffi.js';

const COLLECT_AFTER_BYTES = 150e6;
const HUGE_PAGES_FROM_BYTES = 2 ** 22;
const MADV_HUGEPAGE = 14;
const PAGE_BYTES = 4096;

let collector: (() => void) | undefined;
let bytesSinceCollection = 0;

/** V8 does not count shared memory when it decides to collect garbage, so unused results would pile up. */
export function collectGarbage(): void {
  if (!collector) setFlagsFromString('--expose-gc');
  collector ??= runInNewContext('gc') as () => void;
  collector();
  bytesSinceCollection = 0;
}

let madvise: ((address: Uint8Array, bytes: number, advice: number) => number) | undefined;

// Faulting in 4 kB pages one at a time takes longer than computing a kernel matrix.
function useHugePages(buffer: SharedArrayBuffer): void {
  madvise ??= koffi().load(null).func('int madvise(void *, size_t, int)');
  const toBoundary = PAGE_BYTES - Number(koffi().address(new Uint8Array(buffer)) % BigInt(PAGE_BYTES));
  madvise(new Uint8Array(buffer, toBoundary), buffer.byteLength - toBoundary - PAGE_BYTES, MADV_HUGEPAGE);
}

export function allocateShared(length: number): Float64Array {
  if (bytesSinceCollection > COLLECT_AFTER_BYTES) collectGarbage();
  const buffer = new SharedArrayBuffer(8 * length);
  bytesSinceCollection += buffer.byteLength;
  if (process.platform === 'linux' && buffer.byteLength >= HUGE_PAGES_FROM_BYTES) useHugePages(buffer);
  return new Float64Array(buffer);
}

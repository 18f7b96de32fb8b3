import { createRequire } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { isMainThread, workerData } from 'node:worker_threads';
import { loadBlas } from './node/blas.js';
import { memoryBytes, threads } from './node/machine.js';
import { allocateShared, expectBytes, reuseMemory, useHugePages } from './node/memory.js';
import { pool } from './node/pool.js';
import type { Platform } from './platform.js';

const require = createRequire(import.meta.url);
const special: Record<string, ReturnType<Platform['special']>> = {};

const ERASE_LINE = '\r\x1b[K';

function overwriteLine(line: string): void {
  if (isMainThread && process.stderr.isTTY) process.stderr.write(ERASE_LINE + line);
}

const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Buffer =>
  Buffer.from(buffer, byteOffset, byteLength);

export const platform: Platform = {
  threads,
  memoryBytes,
  allocateShared,
  expectBytes,
  reuseMemory,
  useHugePages,
  // `set` moves shared memory a word at a time, and this is one call of memcpy.
  copy: (to, from) => void bytesOf(to).fill(bytesOf(from)),
  pool: workerData?.bochnerJobs ? undefined : pool,
  nativeBackend: loadBlas,
  enableRelaxedSimd() {
    // Later versions have it on from the start.
    if (process.versions.node.startsWith('20.')) setFlagsFromString('--experimental-wasm-relaxed-simd');
  },
  special: (name) => (special[name] ??= require(`@stdlib/math-base-special-${name}`)),
  mlMatrix: () => require('ml-matrix'),
  progressDisplay: { show: overwriteLine, clear: () => overwriteLine('') },
};

import type * as MlMatrix from 'ml-matrix';
import type { Backend } from '../linalg/backend.js';
import type { ProgressDisplay } from '../progress.js';
import type { Job } from '../threads/job.js';

export interface WorkerPool {
  /** Offers the job's tiles to `count` workers. */
  offer(job: Job, count: number): void;
  /** Whether a worker has died. */
  broken(): boolean;
  /** Ends the workers. The next job starts new ones. */
  close(): void;
}

/** All that differs between Node and a browser. */
export interface Platform {
  threads(): number;
  memoryBytes(): number;
  allocateShared(length: number): Float64Array;
  /** Word that a job will allocate about so much. */
  expectBytes?(bytes: number): void;
  reuseMemory?(): void;
  /** Word that all of a new buffer will be used. */
  useHugePages?(buffer: ArrayBufferLike): void;
  /** Between arrays of one length that do not overlap, where the platform can do that faster than `set`. */
  copy?(to: ArrayBufferView, from: ArrayBufferView): void;
  /** The workers, started on first use. Absent where memory cannot be shared, and on a worker itself. */
  pool?: () => WorkerPool;
  nativeBackend(): Backend | undefined;
  enableRelaxedSimd(): void;
  /** These libraries take longer to load than all of Bochner, so Node loads each on first use. */
  special(name: 'erf' | 'erfinv' | 'gammainc' | 'gammaln'): (x: number, ...rest: (number | boolean)[]) => number;
  mlMatrix(): typeof MlMatrix;
  progressDisplay: ProgressDisplay;
}

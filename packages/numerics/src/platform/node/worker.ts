import { type MessagePort, workerData } from 'node:worker_threads';
import { watchInterruptFlag } from '../../interrupt.js';
import { type Job, recordFailure, takeTiles } from '../../threads/job.js';
import type { Task } from '../../threads/parallel.js';
import { collectIfGrown } from './memory.js';

const IDLE_MS = 1000;
const IDLE_THRESHOLD_BYTES = 2e7;

let idle: NodeJS.Timeout | undefined;
const tasks = new Map<string, Record<string, Task<unknown>>>();

(workerData.bochnerJobs as MessagePort).on('message', async ({ job, allocated }: { job: Job; allocated: number }) => {
  try {
    if (!tasks.has(job.module)) tasks.set(job.module, await import(job.module));
    watchInterruptFlag(job.state);
    takeTiles(job, tasks.get(job.module)![job.name].run);
  } catch (error) {
    recordFailure(job, error);
  }
  // Until it collects garbage, a worker keeps the shared arrays of its past jobs alive.
  setImmediate(collectIfGrown, allocated);
  clearTimeout(idle);
  idle = setTimeout(collectIfGrown, IDLE_MS, allocated, IDLE_THRESHOLD_BYTES);
});

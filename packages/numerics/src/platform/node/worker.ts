import { type MessagePort, workerData } from 'node:worker_threads';
import { watchInterruptFlag } from '../../interrupt.js';
import { type Job, recordFailure, takeTiles } from '../../threads/job.js';
import type { Task } from '../../threads/parallel.js';
import { collectGarbage } from './memory.js';

const COLLECT_AFTER_WORK_MS = 60;
const COLLECT_AFTER_IDLE_MS = 1000;

// An idle worker never collects garbage, and would keep the shared arrays of its jobs alive.
let collection: NodeJS.Timeout | undefined;
let workedMs = 0;

function collect(): void {
  workedMs = 0;
  collectGarbage();
}

const tasks = new Map<string, Record<string, Task<unknown>>>();

(workerData.bochnerJobs as MessagePort).on('message', async (job: Job) => {
  const start = performance.now();
  try {
    if (!tasks.has(job.module)) tasks.set(job.module, await import(job.module));
    watchInterruptFlag(job.state);
    takeTiles(job, tasks.get(job.module)![job.name].run);
  } catch (error) {
    recordFailure(job, error);
  }
  workedMs += performance.now() - start;
  clearTimeout(collection);
  collection = setTimeout(collect, workedMs > COLLECT_AFTER_WORK_MS ? 0 : COLLECT_AFTER_IDLE_MS);
});

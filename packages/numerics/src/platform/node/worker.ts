import { type MessagePort, workerData } from 'node:worker_threads';
import { watchInterruptFlag } from '../../interrupt.js';
import { addHolders, empty, hasTiles, type Job, recordFailure, SPIN_MS, takeTiles } from '../../threads/job.js';
import type { Task } from '../../threads/parallel.js';
import { collect, WORTH_REUSING_BYTES } from './memory.js';
import type { Request } from './pool.js';

const IDLE_MS = 1000;
const WORTH_COLLECTING_BYTES = { minor: WORTH_REUSING_BYTES, full: 2e7 };
const MOST_HELD = 64;

const { bochnerJobs: port, offers } = workerData as { bochnerJobs: MessagePort; offers: Int32Array };
const tasks = new Map<string, Record<string, Task<unknown>>>();
/** The standing jobs that this worker watches, oldest first. */
let held: Job[] = [];
let received = 0;
/** How much had been sent at the last collection of each depth. */
const collectedAt = { minor: 0, full: 0 };
let idle: NodeJS.Timeout | undefined;

function work(job: Job): void {
  try {
    watchInterruptFlag(job.state);
    takeTiles(job, tasks.get(job.module)![job.name].run);
  } catch (error) {
    recordFailure(job, error);
  }
}

function release(isReleased: (job: Job, index: number) => boolean): void {
  for (const job of held.filter(isReleased)) addHolders(job, -1);
  held = held.filter((job, index) => !isReleased(job, index));
}

/** Serves the held jobs until another is offered, or until they have been quiet for a moment. */
function watch(): void {
  for (let end = performance.now() + SPIN_MS; held.length > 0 && Atomics.load(offers, 0) <= received;) {
    const open = held.find(hasTiles);
    if (open) work(open);
    const now = performance.now();
    if (open) end = now + SPIN_MS;
    else if (now > end) release(() => true);
  }
}

/** Until it collects garbage, a worker keeps the shared arrays of its past jobs alive. */
function collectIfGrown(depth: 'minor' | 'full', allocated: number): void {
  if (allocated - collectedAt[depth] < WORTH_COLLECTING_BYTES[depth]) return;
  collect(depth);
  collectedAt[depth] = allocated;
}

port.on('message', async ({ job, allocated }: Request) => {
  received++;
  if (!job) {
    release(() => true);
    return collectIfGrown('full', allocated);
  }
  try {
    if (!tasks.has(job.module)) tasks.set(job.module, await import(job.module));
  } catch (error) {
    recordFailure(job, error);
  }
  work(job);
  if (job.standingId !== undefined) {
    release((other, index) => other.standingId === job.standingId || index <= held.length - MOST_HELD);
    held.push(job);
  } else empty(job.input as object);
  watch();
  clearTimeout(idle);
  idle = setTimeout(collectIfGrown, IDLE_MS, 'full', allocated);
  // Once the message is let go, so that the calling thread can reuse the job's arrays as soon as it drops them itself.
  setImmediate(collectIfGrown, 'minor', allocated);
});

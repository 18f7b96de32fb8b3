import { platform } from '#platform';
import type { WorkerPool } from '../platform/platform.js';
import { resetProgress, withProgress } from '../progress.js';
import { createJob, failureOf, type Job, stop, takeTiles, tilesDone, waitForTiles } from './job.js';

/** A function that any thread can find: `module` must export the task as `name`. */
export interface Task<Input> {
  module: string;
  name: string;
  run(input: Input, tile: number): void;
}

export interface Workload {
  /** What the progress bar says. */
  label: string;
  tiles: number;
  /** A rough estimate for one thread, which decides whether workers are worth waking. */
  nanoseconds: number;
}

const WORTH_WAKING_NS = 3e5;
// Starting a worker costs about this much, so it waits until as much work has come.
const WORTH_STARTING_NS = 1e8;
const POLL_MS = 20;

let workSoFarNs = 0;
let running: Job | undefined;
// Work inside a tile stays on the tile's thread.
let inTiles = false;

/** Whether work of this size would be divided among threads. */
export function isWorthThreads(nanoseconds: number): boolean {
  return nanoseconds > WORTH_WAKING_NS && !inTiles && platform.pool !== undefined && platform.threads() > 1;
}

function runJob(job: Job, pool: WorkerPool, label: string, ownPart?: Task<unknown>['run']): void {
  running = job;
  try {
    pool.offer(job, ownPart ? job.tiles - 1 : 1);
    withProgress(label, (report) => {
      if (ownPart) {
        takeTiles(job, (input, tile) => {
          report(tilesDone(job) / job.tiles);
          ownPart(input, tile);
        });
      }
      while (!waitForTiles(job, POLL_MS)) {
        if (failureOf(job)) throw new Error(failureOf(job));
        if (pool.broken())
          throw new Error(
            `${label}: a worker thread died, perhaps for lack of memory. Try again, or with a smaller input.`,
          );
        report(tilesDone(job) / job.tiles);
      }
    });
  } finally {
    stop(job);
    running = undefined;
  }
}

/**
 * Runs every tile of `task`, on this thread and the workers. `input` is cloned for each worker, so tiles must
 * write only to shared arrays. The result must not depend on which thread takes which tile.
 */
export function runTiles<Input>(task: Task<Input>, input: Input, { label, tiles, nanoseconds }: Workload): void {
  const isDivisible = tiles > 1 && isWorthThreads(nanoseconds);
  const threaded = isDivisible && workSoFarNs + nanoseconds > WORTH_STARTING_NS;
  const start = performance.now();
  const nested = inTiles;
  inTiles = true;
  try {
    if (threaded) {
      return runJob(
        createJob({ module: task.module, name: task.name, input, tiles }),
        platform.pool!(),
        label,
        task.run,
      );
    }
    withProgress(label, (report) => {
      for (let tile = 0; tile < tiles; tile++) {
        report(tile / tiles);
        task.run(input, tile);
      }
    });
  } finally {
    inTiles = nested;
    if (isDivisible) workSoFarNs += threaded ? Infinity : 1e6 * (performance.now() - start);
    // Started now, the workers are ready for the next call.
    if (isDivisible && workSoFarNs > WORTH_STARTING_NS) platform.pool!();
  }
}

/** Runs a call that has no checkpoints. A long one goes to a worker, so that an interrupt can leave it behind. */
export function runUnbroken<Input>(
  task: Task<Input>,
  input: Input,
  { label, nanoseconds }: Omit<Workload, 'tiles'>,
): void {
  if (nanoseconds < 2 * WORTH_STARTING_NS || inTiles || !platform.pool) return task.run(input, 0);
  const pool = platform.pool();
  try {
    runJob(createJob({ module: task.module, name: task.name, input, tiles: 1 }), pool, label);
  } catch (error) {
    pool.close();
    throw error;
  }
}

/** Stops the workers of a computation that was ended by force, which skips its own clean-up. */
export function abandonWork(): void {
  if (running) stop(running);
  running = undefined;
  inTiles = false;
  resetProgress();
}

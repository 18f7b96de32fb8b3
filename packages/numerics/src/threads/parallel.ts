import { platform } from '#platform';
import { isShared } from '../arrays/allocate.js';
import type { WorkerPool } from '../platform/platform.js';
import { resetProgress, withProgress } from '../progress.js';
import { createJob, empty, failureOf, type Job, reopen, stop, takeTiles, tilesDone, waitForTiles } from './job.js';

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

export const WORTH_WAKING_NS = 3e5;
// A worker starts on another core, which costs this thread a few milliseconds, so it waits until as much work has come.
const WORTH_STARTING_NS = 5e6;
const WORTH_LEAVING_BEHIND_NS = 2e8;
const WORTH_A_TILE_NS = 1.5e4;
const SHORTEST_RANGE = 16;
const POLL_MS = 20;

let workSoFarNs = 0;
let standingJobs = 0;
let running: Job | undefined;
// Work inside a tile stays on the tile's thread.
let inTiles = false;

export function threadCount(): number {
  return platform.threads();
}

function canUseThreads(): boolean {
  return !inTiles && platform.pool !== undefined && platform.threads() > 1;
}

/** Whether work of this size would be divided among threads. */
export function isWorthThreads(nanoseconds: number): boolean {
  return nanoseconds > WORTH_WAKING_NS && canUseThreads();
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
  } catch (error) {
    stop(job);
    throw error;
  } finally {
    running = undefined;
  }
}

/** `openJob` is left out for work that is not worth dividing. */
function dispatch<Input>(task: Task<Input>, input: Input, workload: Workload, openJob?: () => Job): void {
  const { label, tiles, nanoseconds } = workload;
  const threaded = openJob && workSoFarNs + nanoseconds > WORTH_STARTING_NS;
  const start = performance.now();
  const nested = inTiles;
  inTiles = true;
  try {
    if (threaded) return runJob(openJob(), platform.pool!(), label, task.run);
    withProgress(label, (report) => {
      for (let tile = 0; tile < tiles; tile++) {
        report(tile / tiles);
        task.run(input, tile);
      }
    });
  } finally {
    inTiles = nested;
    if (openJob) workSoFarNs += threaded ? Infinity : 1e6 * (performance.now() - start);
    // Started now, the workers are ready for the next call.
    if (openJob && workSoFarNs > WORTH_STARTING_NS) platform.pool!();
  }
}

/**
 * Runs every tile of `task`, on this thread and the workers. `input` is cloned for each worker, so tiles must
 * write only to shared arrays. The result must not depend on which thread takes which tile.
 */
export function runTiles<Input extends object>(task: Task<Input>, given: Input, workload: Workload): void {
  const { tiles, nanoseconds } = workload;
  const input = { ...given };
  const openJob = (): Job => createJob({ module: task.module, name: task.name, input, tiles });
  dispatch(task, input, workload, tiles > 1 && isWorthThreads(nanoseconds) ? openJob : undefined);
  empty(input);
}

/** The range of `length` things that falls to a tile. It starts on a cache line. */
export function rangeOfTile(length: number, tiles: number, tile: number): [first: number, count: number] {
  const edge = (index: number): number => Math.min(length, 8 * Math.ceil((index * length) / tiles / 8));
  return [edge(tile), edge(tile + 1) - edge(tile)];
}

export interface Repetition extends Omit<Workload, 'tiles'> {
  /** The tiles divide this many things among them, by `rangeOfTile`. */
  length: number;
  /** Every array of the input that is written, by the tiles or between runs. Unless all are shared, one thread does the work. */
  changing: readonly Float64Array[];
}

/**
 * Work for the inner loop of an iteration, with one tile for each thread. Workers keep the input between runs that
 * follow closely, so that a run costs microseconds to hand out.
 */
export function repeatedTiles<Input>(
  task: Task<Input & { tiles: number }>,
  given: Input,
  { label, nanoseconds, length, changing }: Repetition,
): () => void {
  const most = Math.min(
    platform.threads(),
    Math.floor(length / SHORTEST_RANGE),
    Math.floor(nanoseconds / WORTH_A_TILE_NS),
  );
  const tiles = most > 1 && canUseThreads() && changing.every(isShared) ? most : 1;
  const input = { ...given, tiles };
  if (tiles === 1) return () => task.run(input, 0);
  let job: Job | undefined;
  const openJob = (): Job => {
    if (!job || !reopen(job))
      job = createJob({ module: task.module, name: task.name, input, tiles, standingId: standingJobs++ });
    return job;
  };
  const workload = { label, tiles, nanoseconds };
  let runs = 0;
  // The first run needs a message, and may be the only one.
  return () => dispatch(task, input, workload, runs++ > 0 || isWorthThreads(nanoseconds) ? openJob : undefined);
}

/** Runs a call that has no checkpoints. A long one goes to a worker, so that an interrupt can leave it behind. */
export function runUnbroken<Input>(
  task: Task<Input>,
  input: Input,
  { label, nanoseconds }: Omit<Workload, 'tiles'>,
): void {
  if (nanoseconds < WORTH_LEAVING_BEHIND_NS || inTiles || !platform.pool) return task.run(input, 0);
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

/** Tiles of work that several threads take in turn. All that they tell each other is in `state` and `failure`. */
export interface Job {
  module: string;
  name: string;
  input: unknown;
  tiles: number;
  state: Int32Array;
  failure: Uint16Array;
  /** Set for a job that is run again and again. Workers then stay with it for a moment. */
  standingId?: number;
}

// STOP comes first because a worker watches the first entry as its interrupt flag.
const STOP = 0;
const NEXT = 1;
const DONE = 2;
const FAILURE_CLAIMED = 3;
const FAILURE_LENGTH = 4;
const HOLDERS = 5;
const STATE_LENGTH = 6;
const MAX_FAILURE_LENGTH = 1000;

/** Waking a thread takes a tenth of a millisecond, so each watches for this long before it sleeps. */
export const SPIN_MS = 0.3;

export function createJob({ module, name, input, tiles, standingId }: Omit<Job, 'state' | 'failure'>): Job {
  const memory = new SharedArrayBuffer(4 * STATE_LENGTH + 2 * MAX_FAILURE_LENGTH);
  return {
    module,
    name,
    input,
    tiles,
    standingId,
    state: new Int32Array(memory, 0, STATE_LENGTH),
    failure: new Uint16Array(memory, 4 * STATE_LENGTH),
  };
}

/** V8 remembers the closures that saw a job's input until its next full collection. Emptied, it keeps no array alive. */
export function empty(input: object): void {
  for (const name in input) (input as Record<string, unknown>)[name] = undefined;
}

export function hasTiles({ state, tiles }: Job): boolean {
  return Atomics.load(state, STOP) === 0 && Atomics.load(state, NEXT) < tiles;
}

/** Makes all the tiles of a job free again. False for one that was stopped, where a worker may still be in a tile. */
export function reopen({ state, tiles }: Job): boolean {
  if (Atomics.load(state, STOP) !== 0 || Atomics.load(state, DONE) < tiles) return false;
  Atomics.store(state, DONE, 0);
  Atomics.store(state, NEXT, 0);
  return true;
}

/** Changes the count of workers that watch a standing job, or have it on its way to them. Returns the count before. */
export function addHolders({ state }: Job, change: number): number {
  return Atomics.add(state, HOLDERS, change);
}

/** Runs tiles until none is left or the job is stopped. */
export function takeTiles(job: Job, run: (input: unknown, tile: number) => void): void {
  while (hasTiles(job)) {
    const tile = Atomics.add(job.state, NEXT, 1);
    if (tile >= job.tiles) return;
    run(job.input, tile);
    if (Atomics.add(job.state, DONE, 1) + 1 === job.tiles) Atomics.notify(job.state, DONE);
  }
}

export function tilesDone(job: Job): number {
  return Atomics.load(job.state, DONE);
}

/** Waits for at most `milliseconds`, and says whether all tiles are done. */
export function waitForTiles(job: Job, milliseconds: number): boolean {
  for (const end = performance.now() + SPIN_MS; tilesDone(job) < job.tiles && performance.now() < end;);
  const done = tilesDone(job);
  if (done < job.tiles) Atomics.wait(job.state, DONE, done, milliseconds);
  return tilesDone(job) === job.tiles;
}

export function stop(job: Job): void {
  Atomics.store(job.state, STOP, 1);
}

export function recordFailure(job: Job, error: unknown): void {
  if (Atomics.exchange(job.state, FAILURE_CLAIMED, 1) !== 0) return;
  const message = ((error as Error).message || String(error)).slice(0, MAX_FAILURE_LENGTH);
  for (let i = 0; i < message.length; i++) job.failure[i] = message.charCodeAt(i);
  Atomics.store(job.state, FAILURE_LENGTH, message.length);
  stop(job);
}

/** The message of the first error that a worker met. */
export function failureOf(job: Job): string {
  return String.fromCharCode(...job.failure.subarray(0, Atomics.load(job.state, FAILURE_LENGTH)));
}

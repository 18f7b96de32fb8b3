import { isMainThread, threadId } from 'node:worker_threads';

export const pause = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

/** Each tile records its thread. The main thread holds back until a worker has begun, which then does as `fault` says. */
export const probe = {
  module: import.meta.url,
  name: 'probe',
  run({ threads, joined, fault }, tile) {
    if (isMainThread) Atomics.wait(joined, 0, 0, 20_000);
    Atomics.store(joined, 0, 1);
    Atomics.notify(joined, 0);
    if (!isMainThread && fault === 'throw') throw new Error('a tile went wrong');
    if (!isMainThread && fault === 'exit') process.exit(1);
    pause(2);
    threads[tile] += threadId + 1;
  },
};

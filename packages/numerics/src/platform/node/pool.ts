import { createRequire } from 'node:module';
import { MessageChannel, Worker } from 'node:worker_threads';
import { addHolders, type Job } from '../../threads/job.js';
import type { WorkerPool } from '../platform.js';
import { threads } from './machine.js';
import { collectWith, newBytesIn } from './memory.js';

/** A job, or else word that the calling thread is collecting all its garbage. */
export interface Request {
  job?: Job;
  /** The bytes of all the arrays that have been sent. */
  allocated: number;
}

let current: WorkerPool | undefined;

function start(): WorkerPool {
  const channels = Array.from({ length: Math.max(1, threads() - 1) }, () => new MessageChannel());
  const ports = channels.map(({ port2 }) => port2);
  const deaths = new Int32Array(new SharedArrayBuffer(4));
  // A worker that is watching a job sees no messages, so they are counted here.
  const offers = new Int32Array(new SharedArrayBuffer(4 * ports.length));
  const supervisor = new Worker(new URL('./supervisor.cjs', import.meta.url), {
    workerData: { script: createRequire(import.meta.url).resolve('#worker'), ports, deaths, offers },
    transferList: ports,
    execArgv: [],
  });
  supervisor.on('error', () => Atomics.add(deaths, 0, 1));
  supervisor.unref();
  let sentBytes = 0;
  function send(count: number, request: Omit<Request, 'allocated'>): void {
    channels.slice(0, count).forEach(({ port1 }, index) => {
      port1.postMessage({ ...request, allocated: sentBytes } satisfies Request);
      Atomics.add(offers, index, 1);
    });
  }
  collectWith(() => send(channels.length, {}));
  return {
    offer(job, wanted) {
      const count = Math.min(wanted, channels.length);
      if (job.standingId !== undefined) {
        if (addHolders(job, 0) >= count) return;
        addHolders(job, count);
      }
      sentBytes += newBytesIn(job.input);
      send(count, { job });
    },
    broken: () => Atomics.load(deaths, 0) > 0,
    close() {
      current = undefined;
      void supervisor.terminate();
    },
  };
}

export function pool(): WorkerPool {
  if (current?.broken()) current.close();
  current ??= start();
  return current;
}

import { MessageChannel, Worker } from 'node:worker_threads';
import type { WorkerPool } from '../platform.js';
import { threads } from './machine.js';
import { bytesSoFar } from './memory.js';

let current: WorkerPool | undefined;

function start(): WorkerPool {
  const channels = Array.from({ length: Math.max(1, threads() - 1) }, () => new MessageChannel());
  const ports = channels.map(({ port2 }) => port2);
  const deaths = new Int32Array(new SharedArrayBuffer(4));
  const supervisor = new Worker(new URL('./supervisor.js', import.meta.url), {
    workerData: { ports, deaths },
    transferList: ports,
    execArgv: [],
  });
  supervisor.on('error', () => Atomics.add(deaths, 0, 1));
  supervisor.unref();
  return {
    offer: (job, count) =>
      channels.slice(0, count).forEach(({ port1 }) => port1.postMessage({ job, allocated: bytesSoFar() })),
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

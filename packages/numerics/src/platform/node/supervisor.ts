// Starts the workers and flags their deaths, since the thread that waits for them gets no events.
import { type MessagePort, Worker, workerData } from 'node:worker_threads';

const { ports, deaths, offers } = workerData as { ports: MessagePort[]; deaths: Int32Array; offers: Int32Array };
const flagDeath = (): number => Atomics.add(deaths, 0, 1);

for (const [index, port] of ports.entries()) {
  new Worker(new URL('./worker.js', import.meta.url), {
    workerData: { bochnerJobs: port, offers: offers.subarray(index) },
    transferList: [port],
  })
    .on('error', flagDeath)
    .on('exit', flagDeath);
}

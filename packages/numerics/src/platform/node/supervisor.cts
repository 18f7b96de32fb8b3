// Starts the workers and flags their deaths, since the thread that waits for them gets no events.
// It is CommonJS because that starts sooner.
import threads = require('node:worker_threads');

const { script, ports, deaths, offers } = threads.workerData as {
  script: string;
  ports: threads.MessagePort[];
  deaths: Int32Array;
  offers: Int32Array;
};
const flagDeath = (): number => Atomics.add(deaths, 0, 1);

for (const [index, port] of ports.entries()) {
  new threads.Worker(script, {
    workerData: { bochnerJobs: port, offers: offers.subarray(index) },
    transferList: [port],
  })
    .on('error', flagDeath)
    .on('exit', flagDeath);
}

import type { Ending, FromWorker, Output, PageCell, ToWorker } from '../payload.js';
import { unpack } from './unpack.js';

async function startWorker(): Promise<Worker> {
  const [script, data] = await Promise.all([unpack('bochner-worker'), unpack('bochner-data')]);
  const worker = new Worker(URL.createObjectURL(new Blob([script], { type: 'text/javascript' })));
  worker.postMessage({ type: 'data', data: JSON.parse(data) } satisfies ToWorker);
  return worker;
}

/** The worker that runs the cells, one at a time. It starts with the first. */
export class WorkerClient {
  #worker?: Promise<Worker>;
  #abandon?: () => void;

  /** Gives nothing if it was stopped. */
  run(index: number, cell: PageCell, receive: (output: Output) => void): Promise<Ending | undefined> {
    const starting = (this.#worker ??= startWorker());
    return new Promise((resolve) => {
      this.#abandon = () => resolve(undefined);
      const fail = (reason: string): void => {
        resolve({ status: 'unavailable', message: `this browser could not start the worker (${reason}).` });
        this.stop();
      };
      starting.then(
        (worker) => {
          worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
            if (starting !== this.#worker) return;
            if (data.type === 'end') resolve(data.ending);
            else receive(data);
          };
          worker.onerror = (event) => fail(event.message);
          worker.postMessage({ type: 'run', index, cell } satisfies ToWorker);
        },
        (error: Error) => fail(error.message),
      );
    });
  }

  /** Ends the worker, and with it every variable. */
  stop(): void {
    this.#worker?.then((worker) => worker.terminate(), console.error);
    this.#worker = undefined;
    this.#abandon?.();
  }
}

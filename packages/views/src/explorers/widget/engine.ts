import { fromBase64 } from '#platform';
import type { Subject } from '../explorer.js';
import type { Reply, Request } from '../worker.js';

// A request that is out of date may finish if it is quick, so that the figure moves while a slider is dragged.
const STALE_MS = 1000;
const LIMIT_SECONDS = 60;
const IDLE_MS = 300_000;

type Settings = Subject['settings'];

let workerUrl: Promise<string> | undefined;

/** A Blob needs no server, so this works from a file URL too. */
async function loadWorkerUrl(): Promise<string> {
  const { WORKER_SOURCE } = await import('./worker-source.js');
  const packed = new Blob([fromBase64(WORKER_SOURCE) as BlobPart]).stream();
  const source = await new Response(packed.pipeThrough(new DecompressionStream('gzip'))).text();
  return URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
}

/** Computes one setting at a time in a worker. Of those that are asked for meanwhile, it keeps only the last. */
export class Engine {
  readonly #subject: Subject;
  readonly #deliver: (reply: Reply, settings: Settings) => void;
  #worker?: Worker;
  #running?: { settings: Settings; since: number };
  #waiting?: Settings;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(subject: Subject, deliver: (reply: Reply, settings: Settings) => void) {
    this.#subject = subject;
    this.#deliver = deliver;
  }

  get isAwake(): boolean {
    return Boolean(this.#worker ?? this.#waiting);
  }

  request(settings: Settings): void {
    this.#waiting = settings;
    if (!this.#running) return this.#next();
    this.#after(this.#running.since + STALE_MS - performance.now(), () => {
      this.#stop();
      this.#next();
    });
  }

  dispose(): void {
    this.#waiting = undefined;
    this.#stop();
  }

  #after(milliseconds: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, milliseconds);
  }

  #stop(): void {
    clearTimeout(this.#timer);
    this.#worker?.terminate();
    this.#worker = this.#running = undefined;
  }

  #next(): void {
    if (!this.#waiting) return this.#after(IDLE_MS, () => this.#stop());
    clearTimeout(this.#timer);
    (workerUrl ??= loadWorkerUrl())
      .then((url) => this.#start(url))
      .catch((error: Error) => {
        const settings = this.#running?.settings ?? this.#waiting;
        workerUrl = undefined;
        this.dispose();
        if (settings) this.#deliver({ error: `The explorer's worker cannot start: ${error.message}` }, settings);
      });
  }

  #start(url: string): void {
    const settings = this.#waiting;
    if (!settings || this.#running) return;
    const request: Request = { settings, subject: this.#worker ? undefined : this.#subject };
    this.#worker ??= new Worker(url);
    this.#worker.onmessage = ({ data }: MessageEvent<Reply>) => this.#finish(data, settings);
    const giveUp = (error: string): void => {
      this.#stop();
      this.#finish({ error }, settings);
    };
    this.#worker.onerror = ({ message }) => giveUp(`The explorer's worker failed. ${message ?? ''}`);
    this.#worker.postMessage(request);
    [this.#running, this.#waiting] = [{ settings, since: performance.now() }, undefined];
    this.#after(1000 * LIMIT_SECONDS, () =>
      giveUp(`This setting was stopped after ${LIMIT_SECONDS} seconds. Copy its code and run that in a cell.`),
    );
  }

  #finish(reply: Reply, settings: Settings): void {
    this.#running = undefined;
    this.#next();
    this.#deliver(reply, settings);
  }
}

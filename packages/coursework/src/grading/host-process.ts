// The grader's end of a process that runs cells. Nothing that comes from it is trusted to be well formed.
import { type ChildProcess, spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { CHANNEL_FD, type FromHost, type Outcome, type Role, type RunRequest, type ToHost } from './messages.js';
import { cleanEnvironment, confinement, FILES_INSIDE, type Surroundings } from './sandbox.js';
import { usageOf } from './usage.js';

const HOST = fileURLToPath(new URL('./host.js', import.meta.url));
const POLL_MS = 100;
const START_MS = 60_000;
const MAX_PROCESSES = 16;
const MAX_MESSAGE_LENGTH = 2 ** 26;

export interface Launch extends Surroundings {
  /** Left out, the process is not confined. */
  bubblewrap?: string;
  memoryMegabytes: number;
}

export class HostProcess {
  /** Why it has ended, as the end of a sentence about the cell. */
  ending?: string;
  /** Whether it has started, once that is known. */
  readonly ready: Promise<boolean>;
  /** Hears every message, and nothing when the process ends. */
  listener: (message?: FromHost) => void = () => {};
  readonly #process: ChildProcess;
  readonly #channel: Duplex;
  readonly #watch: NodeJS.Timeout;
  #settle?: (outcome: Outcome) => void;

  /** It starts in a copy of the folder `files`. Unconfined, that copy is made beside it. */
  constructor(role: Role, files: string, launch: Launch) {
    const { bubblewrap, root, memoryMegabytes } = launch;
    const node = [process.execPath, `--max-old-space-size=${memoryMegabytes}`, '--no-warnings', HOST, role, root];
    const [command, ...args] = bubblewrap
      ? [bubblewrap, ...confinement(launch, files), ...node, FILES_INSIDE]
      : [...node, files];
    this.#process = spawn(command, args, {
      cwd: bubblewrap ? '/' : mkdtempSync(join(dirname(files), 'work-')),
      env: cleanEnvironment(root),
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    });
    const outOfMemory = `used more than ${memoryMegabytes} MB of memory`;
    let complaints = '';
    this.#process.stderr!.on('data', (text) => (complaints = (complaints + text).slice(-10_000)));
    this.#process.on('error', ({ message }) => this.stop(`could not start: ${message}`));
    this.#process.on('close', (code, signal) =>
      this.stop(
        /out of memory/.test(complaints)
          ? outOfMemory
          : `ended its process (${/^\w*Error\b.*/m.exec(complaints)?.[0] ?? signal ?? `exit code ${code}`})`,
      ),
    );
    this.#watch = setInterval(() => {
      const { bytes, processes } = usageOf(this.#process.pid ?? 0);
      if (bytes > memoryMegabytes * 2 ** 20) this.stop(outOfMemory);
      if (processes > MAX_PROCESSES) this.stop(`started more than ${MAX_PROCESSES} processes`);
    }, POLL_MS);
    this.#channel = this.#process.stdio[CHANNEL_FD] as Duplex;
    this.#listen();
    const late = setTimeout(() => this.stop('could not start in a minute'), START_MS);
    this.ready = this.#outcome().then(() => (clearTimeout(late), !this.ending));
  }

  get queuedMs(): number {
    return usageOf(this.#process.pid ?? 0).queuedMs;
  }

  #listen(): void {
    let unfinished = '';
    this.#channel.on('error', () => {});
    this.#channel.setEncoding('utf8').on('data', (text: string) => {
      const lines = text.split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop()!;
      if (unfinished.length > MAX_MESSAGE_LENGTH) this.stop('gave a value or an output of more than 64 MB');
      for (const line of lines) if (!this.ending) this.#hear(line);
    });
  }

  #hear(line: string): void {
    try {
      const message: FromHost = JSON.parse(line);
      if ('done' in message) this.#settle?.({ ...message.done });
      else if ('ready' in message) this.#settle?.({});
      else this.listener(message);
    } catch {
      this.stop("wrote to the grader's channel");
    }
  }

  #outcome(): Promise<Outcome> {
    return new Promise((resolve) => (this.ending ? resolve({}) : (this.#settle = resolve)));
  }

  send(message: ToHost): void {
    if (!this.ending) this.#channel.write(`${JSON.stringify(message)}\n`);
  }

  /** If the process ends first, the outcome is empty and `ending` says why. */
  run(request: RunRequest): Promise<Outcome> {
    this.send({ run: request });
    return this.#outcome();
  }

  stop(reason = 'was stopped'): void {
    if (this.ending) return;
    this.ending = reason;
    clearInterval(this.#watch);
    this.#process.kill('SIGKILL');
    for (const stream of this.#process.stdio) stream?.destroy();
    this.listener();
    this.#settle?.({});
  }
}

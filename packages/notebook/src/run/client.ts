import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Dealer, Subscriber } from 'zeromq';
import { KERNEL_COMMAND } from '../installation.js';
import {
  addressOf,
  type Connection,
  CONNECTION_MARK,
  type Content,
  decode,
  encode,
  LOSSLESS,
  type Message,
} from '../protocol/wire.js';

const GREETING_MS = 50;

/** A reply, and what the kernel published on the way to it. */
export interface Exchange {
  reply: Content;
  published: Message[];
}

/** Hears each message as it is published. */
type Listener = (message: Message) => void;

interface Pending extends Partial<Exchange> {
  published: Message[];
  idle?: boolean;
  listener?: Listener;
  resolve(exchange: Exchange): void;
  reject(reason: Error): void;
}

function connectionOf(kernel: ChildProcess): Promise<Connection> {
  return new Promise((resolve) => {
    const lines = createInterface(kernel.stdout!).on('line', (line) => {
      if (!line.startsWith(CONNECTION_MARK)) return;
      resolve(JSON.parse(line.slice(CONNECTION_MARK.length)));
      lines.close();
      // The programs that cells start write here too, and must not be held up.
      kernel.stdout!.resume();
    });
  });
}

/** A Bochner kernel in a process of its own, spoken to as Jupyter would. */
export class KernelClient {
  readonly #connection: Connection;
  readonly #process: ChildProcess;
  readonly #pending = new Map<string, Pending>();
  readonly #sockets: { shell: Dealer; control: Dealer; iopub: Subscriber };
  #death?: Error;

  private constructor(zeromq: typeof import('zeromq'), connection: Connection, kernel: ChildProcess) {
    this.#connection = connection;
    this.#process = kernel;
    this.#sockets = {
      shell: new zeromq.Dealer({ ...LOSSLESS, linger: 0 }),
      control: new zeromq.Dealer({ ...LOSSLESS, linger: 0 }),
      iopub: new zeromq.Subscriber({ receiveHighWaterMark: 0 }),
    };
    this.#sockets.iopub.subscribe();
    for (const channel of ['iopub', 'shell', 'control'] as const) {
      this.#sockets[channel].connect(addressOf(connection, channel));
      void this.#listen(this.#sockets[channel]);
    }
  }

  /** Starts a kernel whose working folder is `folder`. */
  static async start(folder: string): Promise<KernelClient> {
    const [command, ...args] = KERNEL_COMMAND;
    const env = { ...process.env, JPY_PARENT_PID: String(process.pid) };
    const kernel = spawn(command, args, { cwd: folder, env, stdio: ['ignore', 'pipe', 'inherit'] });
    const death = once(kernel, 'exit').then(([code, signal]) =>
      Promise.reject(new Error(`the kernel died (${signal ?? `exit code ${code}`}).`)),
    );
    let client: KernelClient | undefined;
    try {
      const [zeromq, connection] = await Promise.race([Promise.all([import('zeromq'), connectionOf(kernel)]), death]);
      client = new KernelClient(zeromq, connection, kernel);
      death.catch((error: Error) => client!.#fail(error));
      // A subscriber misses what is published before it has joined, so ask until an answer arrives whole.
      await new Promise((resolve, reject) => {
        const ask = (): void => void client!.request('kernel_info_request', {}).then(resolve, reject).finally(stop);
        const timer = setInterval(ask, GREETING_MS);
        const stop = (): void => clearInterval(timer);
        ask();
      });
      return client;
    } catch (error) {
      client?.close();
      kernel.kill('SIGKILL');
      throw error;
    }
  }

  #fail(death: Error): void {
    this.#death = death;
    this.#pending.forEach(({ reject }) => reject(death));
    this.#pending.clear();
  }

  async #listen(socket: Dealer | Subscriber): Promise<void> {
    for await (const frames of socket) {
      const message = decode(this.#connection, frames);
      const pending = this.#pending.get(message?.parent.msg_id ?? '');
      if (!message || !pending) continue;
      if (socket !== this.#sockets.iopub) pending.reply = message.content;
      else if (message.header.msg_type === 'status') pending.idle = message.content.execution_state === 'idle';
      else {
        pending.published.push(message);
        pending.listener?.(message);
      }
      if (!pending.reply || !pending.idle) continue;
      this.#pending.delete(message.parent.msg_id!);
      pending.resolve({ reply: pending.reply, published: pending.published });
    }
  }

  request(
    type: string,
    content: Content,
    channel: 'shell' | 'control' = 'shell',
    listener?: Listener,
  ): Promise<Exchange> {
    return new Promise((resolve, reject) => {
      if (this.#death) return reject(this.#death);
      const { id, frames } = encode(this.#connection, type, content);
      this.#pending.set(id, { published: [], listener, resolve, reject });
      this.#sockets[channel].send(frames).catch(reject);
    });
  }

  execute(code: string, listener?: Listener): Promise<Exchange> {
    return this.request('execute_request', { code }, 'shell', listener);
  }

  close(): void {
    Object.values(this.#sockets).forEach((socket) => socket.close());
    this.#process.stdout!.destroy();
    this.#process.kill('SIGKILL');
  }
}

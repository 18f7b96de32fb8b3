import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Dealer, Subscriber } from 'zeromq';
import { KERNEL_COMMAND } from '../installation.js';
import {
  addressOf,
  CHANNELS,
  type Connection,
  type Content,
  decode,
  encode,
  LOSSLESS,
  type Message,
} from '../protocol/wire.js';

const LOOPBACK = '127.0.0.1';
const GREETING_MS = 200;

/** A reply, and what the kernel published on the way to it. */
export interface Exchange {
  reply: Content;
  published: Message[];
}

interface Pending extends Partial<Exchange> {
  published: Message[];
  idle?: boolean;
  settle(exchange: Exchange): void;
}

async function newConnection(): Promise<Connection> {
  const servers = CHANNELS.map(() => createServer().listen(0, LOOPBACK));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = CHANNELS.map((channel, index) => [`${channel}_port`, (servers[index].address() as AddressInfo).port]);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return { transport: 'tcp', ip: LOOPBACK, key: randomUUID(), ...Object.fromEntries(ports) };
}

/** A Bochner kernel in a process of its own, spoken to as Jupyter would. */
export class KernelClient {
  readonly #key: string;
  readonly #process: ChildProcess;
  readonly #death: Promise<never>;
  readonly #pending = new Map<string, Pending>();
  readonly #sockets = {
    shell: new Dealer({ ...LOSSLESS, linger: 0 }),
    control: new Dealer({ ...LOSSLESS, linger: 0 }),
    iopub: new Subscriber({ receiveHighWaterMark: 0 }),
  };

  private constructor(connection: Connection, kernel: ChildProcess) {
    this.#key = connection.key;
    this.#process = kernel;
    this.#death = once(kernel, 'exit').then(([code, signal]) =>
      Promise.reject(new Error(`the kernel died (${signal ?? `exit code ${code}`}).`)),
    );
    this.#death.catch(() => {});
    this.#sockets.iopub.subscribe();
    for (const channel of ['shell', 'control', 'iopub'] as const) {
      this.#sockets[channel].connect(addressOf(connection, channel));
      void this.#listen(this.#sockets[channel]);
    }
  }

  /** Starts a kernel whose working folder is `folder`. */
  static async start(folder: string): Promise<KernelClient> {
    const connection = await newConnection();
    const temporary = await mkdtemp(join(tmpdir(), 'bochner-'));
    const file = join(temporary, 'connection.json');
    await writeFile(file, JSON.stringify(connection));
    const [command, ...args] = KERNEL_COMMAND;
    const env = { ...process.env, JPY_PARENT_PID: String(process.pid) };
    const client = new KernelClient(
      connection,
      spawn(command, [...args, file], { cwd: folder, env, stdio: ['ignore', 'ignore', 'inherit'] }),
    );
    try {
      // A subscriber misses what is published before it has joined, so ask until an answer arrives whole.
      while (!(await Promise.race([client.request('kernel_info_request', {}), sleep(GREETING_MS)])));
      return client;
    } catch (error) {
      client.close();
      throw error;
    } finally {
      await rm(temporary, { recursive: true });
    }
  }

  async #listen(socket: Dealer | Subscriber): Promise<void> {
    for await (const frames of socket) {
      const message = decode(this.#key, frames);
      const pending = this.#pending.get(message?.parent.msg_id ?? '');
      if (!message || !pending) continue;
      if (socket instanceof Dealer) pending.reply = message.content;
      else if (message.header.msg_type === 'status') pending.idle = message.content.execution_state === 'idle';
      else pending.published.push(message);
      if (!pending.reply || !pending.idle) continue;
      this.#pending.delete(message.parent.msg_id!);
      pending.settle({ reply: pending.reply, published: pending.published });
    }
  }

  request(type: string, content: Content, channel: 'shell' | 'control' = 'shell'): Promise<Exchange> {
    const { id, frames } = encode(this.#key, type, content);
    const answered = new Promise<Exchange>((settle) => this.#pending.set(id, { published: [], settle }));
    void this.#sockets[channel].send(frames);
    return Promise.race([answered, this.#death]);
  }

  execute(code: string): Promise<Exchange> {
    return this.request('execute_request', { code });
  }

  close(): void {
    Object.values(this.#sockets).forEach((socket) => socket.close());
    this.#process.kill('SIGKILL');
  }
}

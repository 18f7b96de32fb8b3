// The kernel's socket thread: it answers what it can itself, and hands the other requests to the main thread in turn.
import { parentPort, workerData } from 'node:worker_threads';
import { Publisher, Router } from 'zeromq';
import { installation, LANGUAGE_INFO } from '../installation.js';
import {
  addressOf,
  CHANNELS,
  type Content,
  decode,
  encode,
  LOSSLESS,
  type Message,
  PROTOCOL_VERSION,
} from '../protocol/wire.js';
import { cellFinished, stopByForceUnlessFinished } from './force.js';
import { SIGNAL, type SocketThreadData, type ToCells, type ToSockets } from './link.js';
import { batchStreams } from './publisher.js';

const PARENT_POLL_MS = 2000;

const { connection, signals } = workerData as SocketThreadData;
const toCells = (message: ToCells): void => parentPort!.postMessage(message);
const sockets = {
  shell: new Router(LOSSLESS),
  control: new Router(LOSSLESS),
  stdin: new Router(LOSSLESS),
  hb: new Router(LOSSLESS),
  iopub: new Publisher(LOSSLESS),
};

const waiting: Message[] = [];
let current: Message | undefined;
// Text that is printed after a cell has ended still goes to that cell.
let lastCell: Message | undefined;

function broadcast(name: string, content: Content, cause?: Message): void {
  void sockets.iopub.send(
    encode(connection.key, name, content, cause && { ...cause, identities: [Buffer.from(name)] }).frames,
  );
}

const output = batchStreams((name, content) => broadcast(name, content, lastCell));

function begin(request: Message): void {
  broadcast('status', { execution_state: 'busy' }, request);
}

function finish(socket: Router, request: Message, content: Content): void {
  output.flush();
  void socket.send(
    encode(connection.key, request.header.msg_type.replace(/request$/, 'reply'), content, request).frames,
  );
  broadcast('status', { execution_state: 'idle' }, request);
}

function isCell(request?: Message): boolean {
  return request?.header.msg_type === 'execute_request';
}

function startNext(): void {
  if (current || waiting.length === 0) return;
  current = waiting.shift()!;
  if (isCell(current)) {
    output.flush();
    lastCell = current;
    Atomics.store(signals, SIGNAL.interrupted, 0);
  }
  begin(current);
  toCells({ type: 'request', name: current.header.msg_type, content: current.content });
}

function complete(request: Message, content: Content): void {
  cellFinished();
  finish(sockets.shell, request, content);
  // Only the cells that were already waiting are given up: a grader takes an aborted test for a pass.
  if (isCell(request) && content.status === 'error' && request.content.stop_on_error !== false) {
    for (const skipped of waiting.splice(0)) {
      if (!isCell(skipped)) waiting.push(skipped);
      else answer(sockets.shell, skipped, { status: 'aborted' });
    }
  }
  current = undefined;
  startNext();
}

function answer(socket: Router, request: Message, content: Content): void {
  begin(request);
  finish(socket, request, content);
}

function interrupt(): void {
  if (!isCell(current)) return;
  Atomics.store(signals, SIGNAL.interrupted, 1);
  toCells({ type: 'interrupt' });
  stopByForceUnlessFinished(signals);
}

/** The main thread may be in a loop, so the process is ended from here, once the last replies have left. */
function shutDown(): void {
  setTimeout(() => process.kill(process.pid, 'SIGKILL'), LOSSLESS.linger);
}

const ANSWERED_HERE: Record<string, (content: Content) => Content | void> = {
  kernel_info_request: () => ({
    protocol_version: PROTOCOL_VERSION,
    implementation: 'bochner',
    implementation_version: installation.version,
    language_info: { ...LANGUAGE_INFO, version: '5.0' },
    banner: `Bochner ${installation.version}`,
  }),
  comm_info_request: () => ({ comms: {} }),
  history_request: () => ({ history: [] }),
  interrupt_request: interrupt,
  shutdown_request({ restart }) {
    shutDown();
    return { restart };
  },
};

async function serve(socket: Router): Promise<void> {
  for await (const frames of socket) {
    const request = decode(connection.key, frames);
    if (!request?.header.msg_type.endsWith('_request')) continue;
    const type = request.header.msg_type;
    if (Object.hasOwn(ANSWERED_HERE, type))
      answer(socket, request, { status: 'ok', ...ANSWERED_HERE[type](request.content) });
    else if (socket === sockets.shell) waiting.push(request);
    startNext();
  }
}

async function echoHeartbeats(): Promise<void> {
  for await (const frames of sockets.hb) await sockets.hb.send(frames);
}

parentPort!.on('message', (message: ToSockets) => {
  if (message.type === 'publish') output.publish(message.name, message.content);
  else complete(current!, message.content);
});

const launcher = process.ppid;
setInterval(() => process.env.JPY_PARENT_PID && process.ppid !== launcher && shutDown(), PARENT_POLL_MS);

await Promise.all(CHANNELS.map((channel) => sockets[channel].bind(addressOf(connection, channel))));
await Promise.all([serve(sockets.shell), serve(sockets.control), echoHeartbeats()]);

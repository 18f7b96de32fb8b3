// The kernel's socket thread: it answers what it can itself, and hands the other requests to the main thread in turn.
import { randomUUID } from 'node:crypto';
import { writeSync } from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { Publisher, Router } from 'zeromq';
import { installation, LANGUAGE_INFO } from '../installation.js';
import {
  addressOf,
  CHANNELS,
  type Connection,
  CONNECTION_MARK,
  type Content,
  decode,
  encode,
  LOSSLESS,
  type Message,
  PROTOCOL_VERSION,
} from '../protocol/wire.js';
import { stopByForce } from './force.js';
import type { SocketThreadData, ToCells, ToSockets } from './link.js';
import { batchStreams } from './publisher.js';

const PARENT_POLL_MS = 2000;

const { connection: given, interrupted } = workerData as SocketThreadData;
const toCells = (message: ToCells): void => parentPort!.postMessage(message);
const sockets = {
  shell: new Router(LOSSLESS),
  control: new Router(LOSSLESS),
  stdin: new Router(LOSSLESS),
  hb: new Router(LOSSLESS),
  iopub: new Publisher(LOSSLESS),
};

/** Ports that are chosen here cannot be taken by another process first. */
async function bindAnywhere(): Promise<Connection> {
  const ip = '127.0.0.1';
  await Promise.all(CHANNELS.map((channel) => sockets[channel].bind(`tcp://${ip}:*`)));
  const ports = CHANNELS.map((channel) => [`${channel}_port`, Number(new URL(sockets[channel].lastEndpoint!).port)]);
  const chosen = { transport: 'tcp', ip, key: randomUUID(), ...Object.fromEntries(ports) };
  writeSync(1, `\n${CONNECTION_MARK}${JSON.stringify(chosen)}\n`);
  return chosen;
}

const launcher = process.ppid;
if (given) await Promise.all(CHANNELS.map((channel) => sockets[channel].bind(addressOf(given, channel))));
const connection = given ?? (await bindAnywhere());

const waiting: Message[] = [];
let current: Message | undefined;
// Text that is printed after a cell has ended still goes to that cell.
let lastCell: Message | undefined;
let lastInterrupted: Message | undefined;
let executionCount: unknown = 0;

function broadcast(name: string, content: Content, cause?: Message): void {
  void sockets.iopub.send(
    encode(connection, name, content, cause && { ...cause, identities: [Buffer.from(name)] }).frames,
  );
}

const output = batchStreams((name, content) => broadcast(name, content, lastCell));

function begin(request: Message): void {
  broadcast('status', { execution_state: 'busy' }, request);
}

function end(request: Message): void {
  broadcast('status', { execution_state: 'idle' }, request);
  // Front ends show the last status, whichever request it was for.
  if (current && current !== request) begin(current);
}

function finish(socket: Router, request: Message, content: Content): void {
  output.flush();
  void socket.send(encode(connection, request.header.msg_type.replace(/request$/, 'reply'), content, request).frames);
  end(request);
}

function isCell(request?: Message): boolean {
  return request?.header.msg_type === 'execute_request';
}

function startNext(): void {
  if (current || waiting.length === 0) return;
  current = waiting.shift()!;
  if (isCell(current)) {
    output.flush();
    if (!current.content.silent) lastCell = current;
    Atomics.store(interrupted, 0, 0);
  }
  begin(current);
  toCells({ type: 'request', name: current.header.msg_type, content: current.content });
}

function complete(request: Message, content: Content): void {
  executionCount = content.execution_count ?? executionCount;
  finish(sockets.shell, request, content);
  current = undefined;
  // Only the cells that were already waiting are given up: a grader takes an aborted test for a pass.
  const { silent, stop_on_error } = request.content;
  if (isCell(request) && content.status === 'error' && stop_on_error !== false && !silent) {
    for (const skipped of waiting.splice(0)) {
      if (!isCell(skipped)) waiting.push(skipped);
      else answer(sockets.shell, skipped, { status: 'aborted', execution_count: executionCount });
    }
  }
  startNext();
}

function answer(socket: Router, request: Message, content: Content): void {
  begin(request);
  finish(socket, request, content);
}

function interrupt(): void {
  const request = current;
  // Any request may be waiting behind a loop in a timer.
  if (!request) return;
  Atomics.store(interrupted, 0, 1);
  toCells({ type: 'interrupt' });
  if (lastInterrupted !== request) void stopByForce(() => current === request);
  lastInterrupted = request;
}

/** The kernel has no comm targets, and the protocol asks that a comm without one is closed at once. */
function declineComm(message: Message): void {
  begin(message);
  if (message.header.msg_type === 'comm_open')
    broadcast('comm_close', { comm_id: message.content.comm_id, data: {} }, message);
  end(message);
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
    language_info: LANGUAGE_INFO,
    banner: `Bochner ${installation.version}`,
    help_links: [],
  }),
  comm_info_request: () => ({ comms: {} }),
  history_request: () => ({ history: [] }),
  interrupt_request: interrupt,
  shutdown_request({ restart }) {
    shutDown();
    return { restart: Boolean(restart) };
  },
};

async function serve(socket: Router): Promise<void> {
  for await (const frames of socket) {
    const request = decode(connection, frames);
    if (!request) continue;
    const type = request.header.msg_type;
    if (Object.hasOwn(ANSWERED_HERE, type))
      answer(socket, request, { status: 'ok', ...ANSWERED_HERE[type](request.content) });
    else if (socket === sockets.shell && type.endsWith('_request')) waiting.push(request);
    else if (type.startsWith('comm_')) declineComm(request);
    startNext();
  }
}

async function echoHeartbeats(): Promise<void> {
  for await (const frames of sockets.hb) await sockets.hb.send(frames);
}

parentPort!.on('message', (message: ToSockets) => {
  if (message.type === 'reply') complete(current!, message.content);
  else if (!current?.content.silent) output.publish(message.name, message.content);
});

function isOrphan(): boolean {
  try {
    // An orphan gets a new parent, except on Windows.
    return process.ppid !== launcher || !process.kill(launcher, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

if (process.env.JPY_PARENT_PID) setInterval(() => isOrphan() && shutDown(), PARENT_POLL_MS);

broadcast('status', { execution_state: 'starting' });
await Promise.all([serve(sockets.shell), serve(sockets.control), echoHeartbeats()]);

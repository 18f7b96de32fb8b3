// The Bochner kernel. Its one argument is Jupyter's connection file.
import { readFileSync, writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { watchInterruptFlag } from '@bochner/numerics';
import type { Content } from '../protocol/wire.js';
import { Cells } from './cells.js';
import { editingRequests } from './editing.js';
import { failureOf } from './failure.js';
import { createSignals, type SocketThreadData, type ToCells, type ToSockets } from './link.js';
import { redirectStreams } from './output.js';
import type { Publish } from './publisher.js';

const signals = createSignals();
const workerData: SocketThreadData = { connection: JSON.parse(readFileSync(process.argv[2], 'utf8')), signals };
const sockets = new Worker(new URL('./sockets.js', import.meta.url), { workerData, execArgv: [] });
sockets.on('error', (error: Error) => {
  writeSync(2, `The Bochner kernel lost its connection: ${error.stack}\n`);
  process.exit(1);
});

const send = (message: ToSockets): void => sockets.postMessage(message);
const publish: Publish = (name, content) => send({ type: 'publish', name, content });

watchInterruptFlag(signals);
const cells = new Cells(publish, signals);
const handlers = new Map<string, (content: Content) => Content | Promise<Content>>([
  ['execute_request', (content) => cells.execute(content)],
  ...Object.entries(editingRequests(cells.editor)),
]);

async function reply(name: string, content: Content): Promise<Content> {
  try {
    if (!handlers.has(name)) throw new Error(`The Bochner kernel does not answer ${name}.`);
    return await handlers.get(name)!(content);
  } catch (error) {
    return { status: 'error', ...failureOf(error) };
  }
}

sockets.on('message', async (message: ToCells) => {
  if (message.type === 'interrupt') cells.interrupt();
  else send({ type: 'reply', content: await reply(message.name, message.content) });
});

redirectStreams(publish);
process.on('SIGINT', () => cells.interrupt());
// An error in a timer or a forgotten promise must not cost the user every variable.
process.on('uncaughtException', (error) => console.error(failureOf(error).traceback.join('\n')));

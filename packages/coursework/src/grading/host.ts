// A process that runs cells for the grader. Its arguments are its role, Bochner's folder, and the files to start from.
import { cpSync, mkdirSync, readSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { inspect, types } from 'node:util';
import { shareOf, type Sheet, startSheet } from '../checks/marking.js';
import { allowTypeScriptImports, Cells } from './cells.js';
import { CHANNEL_FD, type FromHost, type Outcome, type Role, type RunRequest, type ToHost } from './messages.js';
import { Remote, type Turn } from './remote.js';

const [role, root, files] = process.argv.slice(2) as [Role, string, string];

function send(message: FromHost): void {
  writeFileSync(CHANNEL_FD, `${JSON.stringify(message)}\n`);
}

const chunk = Buffer.alloc(65536);
const decoder = new StringDecoder();
const unread = [''];

/** Blocks, so that a test can call a student's function as it would any other. */
function receive(): ToHost {
  while (unread.length === 1) {
    const size = readSync(CHANNEL_FD, chunk);
    if (size === 0) process.exit();
    const [rest, ...lines] = decoder.write(chunk.subarray(0, size)).split('\n');
    unread[0] += rest;
    unread.push(...lines);
  }
  return JSON.parse(unread.shift()!);
}

function exchange(turn: Turn): Turn {
  send({ turn });
  return (receive() as { turn: Turn }).turn;
}

function display({ data, metadata }: { data: Record<string, unknown>; metadata?: Record<string, unknown> }): void {
  const text = data['text/plain'] ?? data['text/markdown'] ?? data['text/html'];
  const { width } = (metadata?.['image/png'] ?? {}) as { width?: number };
  send({ shown: { text: text as string, png: data['image/png'] as string, width } });
}

const requireHere = createRequire(resolve('cell.js'));

function requireForCell(name: string): unknown {
  if (name !== 'tslab') return requireHere(name);
  const require = createRequire(import.meta.url);
  require('tslab/dist/jupyter.js').lastWriteDisplayData = display;
  return require('tslab');
}

const cells: Cells = new Cells(requireForCell, (name) => {
  if (role === 'student') throw new ReferenceError(`${name} is not defined. Did the cell that declares it run?`);
  return remote.get(name);
});
const remote = new Remote(exchange, role === 'student' ? (name) => cells.variables[name] : undefined);

/** As in nbgrader, a test without checks may end in its score. */
function scoreOf(sheet: Sheet, value: unknown, points: number): number {
  if (value === false) throw new Error('The test ends in an expression that is false.');
  if (sheet.results.length > 0 || typeof value !== 'number') return points * shareOf(sheet);
  if (value >= 0 && value <= points) return value;
  throw new RangeError(`The test ends in ${value}, which is no score from 0 to ${points}.`);
}

async function run({ code, show, spare = [], test }: RunRequest): Promise<Outcome> {
  try {
    await cells.provideFor(code, spare);
    const sheet = test && startSheet(test.seed);
    const { value } = await cells.run(code);
    if (sheet) return { score: scoreOf(sheet, types.isPromise(value) ? await value : value, test.points) };
    if (show && value !== undefined) {
      const { toBundle } = await import('@bochner/views');
      display((await toBundle(value)) ?? { data: { 'text/plain': inspect(value) } });
    }
    return {};
  } catch (error) {
    const { name, message } = types.isNativeError(error) ? error : { name: 'Error', message: inspect(error) };
    return { error: { name, message } };
  }
}

cpSync(files, '.', { recursive: true });
mkdirSync('node_modules', { recursive: true });
rmSync('node_modules/bochner', { recursive: true, force: true });
symlinkSync(root, 'node_modules/bochner', 'junction');
allowTypeScriptImports();
for (const stream of [process.stdout, process.stderr]) {
  stream.write = (text: string | Uint8Array, ...rest: unknown[]): boolean => {
    send({ printed: Buffer.from(text).toString() });
    const written = rest.at(-1);
    if (typeof written === 'function') queueMicrotask(() => written());
    return true;
  };
}
// In a notebook, an error in a student's timer or forgotten promise costs nothing. In a test it must not pass for success.
if (role === 'student') process.on('uncaughtException', (error) => console.error(String(error)));
// A cell that awaits what never comes runs into the time limit, as it would in a kernel.
setInterval(() => {}, 60_000);

send({ ready: true });
for (;;) {
  const message = receive();
  if ('turn' in message) send({ turn: remote.answer(message.turn) });
  else {
    const done = await run(message.run);
    await new Promise(setImmediate);
    send({ done });
  }
}

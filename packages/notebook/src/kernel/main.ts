// The Bochner kernel. Its one argument, if it has one, is Jupyter's connection file.
import { readFileSync, writeSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import type { SocketThreadData, ToCells } from './link.js';

const [file] = process.argv.slice(2);
const interrupted = new Int32Array(new SharedArrayBuffer(4));
const workerData: SocketThreadData = { connection: file && JSON.parse(readFileSync(file, 'utf8')), interrupted };
const sockets = new Worker(new URL('./sockets.js', import.meta.url), { workerData, execArgv: [] });
sockets.on('error', (error: Error) => {
  writeSync(2, `The Bochner kernel lost its connection: ${error.stack}\n`);
  process.exit(1);
});

// The sockets open while the library and the compiler load.
const early: ToCells[] = [];
let receive = (message: ToCells): void => void early.push(message);
sockets.on('message', (message: ToCells) => receive(message));
const { startServing } = await import('./requests.js');
receive = startServing((message) => sockets.postMessage(message), interrupted);
early.splice(0).forEach(receive);

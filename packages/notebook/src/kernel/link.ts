// What passes between the two threads of a kernel. The main thread runs the cells. The other owns the sockets, so that
// output flows and interrupts arrive while a cell computes.
import type { Connection, Content } from '../protocol/wire.js';

export type ToCells = { type: 'request'; name: string; content: Content } | { type: 'interrupt' };

export type ToSockets = { type: 'publish'; name: string; content: Content } | { type: 'reply'; content: Content };

export interface SocketThreadData {
  connection: Connection;
  signals: Int32Array;
}

/** The entries of `signals`. Computations poll the first. */
export const SIGNAL = { interrupted: 0, inUserCode: 1 };

export function createSignals(): Int32Array {
  return new Int32Array(new SharedArrayBuffer(8));
}

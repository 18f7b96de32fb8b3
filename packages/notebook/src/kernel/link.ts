// What passes between the two threads of a kernel. The main thread runs the cells. The other owns the sockets, so that
// output flows and interrupts arrive while a cell computes.
import type { Connection, Content } from '../protocol/wire.js';

export type ToCells = { type: 'request'; name: string; content: Content } | { type: 'interrupt' };

export type ToSockets = { type: 'publish'; name: string; content: Content } | { type: 'reply'; content: Content };

export interface SocketThreadData {
  /** Without one, the kernel takes free ports and prints its connection. */
  connection?: Connection;
  /** Set by an interrupt, until the next cell starts. Computations poll it. */
  interrupted: Int32Array;
}

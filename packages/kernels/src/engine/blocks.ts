import type { Block, Examples } from '@bochner/numerics';
import type { KernelDescription } from './description.js';

/** All that a kernel computes once for one or two sets of inputs. Unless `onCallingThread`, it is plain data. */
export interface Prepared {
  type: KernelDescription['type'];
  /** For each set, and each matrix that the kernel fills, the kernel of every input with itself. */
  diagonals: Float64Array[][];
  nanosecondsPerEntry: number;
  /** Set when filling calls a function of the user's. */
  onCallingThread?: boolean;
}

/** The inputs of one set from `first` on. `first` is even. */
export interface Span {
  set: number;
  first: number;
  count: number;
}

/** One kind of kernel. Its one primitive fills a block, and every matrix is made from that. */
export interface KernelType<Own extends KernelDescription, Points extends Prepared> {
  prepare(description: Own, sets: Examples[]): Points;
  /** One block of each matrix, valid until the next call. On the diagonal only the part strictly below it counts. */
  fill(prepared: Points, rows: Span, columns: Span, onDiagonal: boolean): Block[];
}

import type { Block, Examples } from '@bochner/numerics';

/** A set of inputs with all that a kernel computes once for each. It is plain data, so it reaches workers. */
export interface Prepared {
  count: number;
  /** The kernel of each input with itself, for each of the matrices that it fills. */
  diagonals: Float64Array[];
}

/** The inputs from `first` on. `first` is even. */
export interface Span<Points> {
  points: Points;
  first: number;
  count: number;
}

/** The one primitive that Gram matrices are made from. */
export interface BlockFiller<Points extends Prepared = Prepared> {
  prepare(inputs: Examples): Points;
  /** One block of each matrix, valid until the next call. On the diagonal only the part strictly below it counts. */
  fill(rows: Span<Points>, columns: Span<Points>, onDiagonal: boolean): Block[];
  nanosecondsPerEntry(points: Points): number;
}

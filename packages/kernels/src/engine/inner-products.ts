import {
  block,
  type Block,
  type Examples,
  longDot,
  multiply,
  multiplyByTranspose,
  rowOf,
  rowsOf,
  share,
} from '@bochner/numerics';
import type { Span } from './blocks.js';

// Viewing such a row takes longer than summing it.
const SHORT_ROW = 100;

/** The examples as rows that workers can read. */
export function sharedRows({ data, shape }: Examples): Block {
  return block(shape[0], data.length / shape[0], share(data));
}

export function squaredNorms(inputs: Block): Float64Array {
  const norms = new Float64Array(inputs.rows);
  const { data, columns, stride } = inputs;
  for (let i = 0; i < norms.length; i++) {
    let total = 0;
    if (columns > SHORT_ROW) total = longDot(rowOf(inputs, i), rowOf(inputs, i));
    else for (let at = i * stride, end = at + columns; at < end; at++) total += data[at] * data[at];
    norms[i] = total;
  }
  return norms;
}

export function innerProducts(
  sets: Block[],
  rows: Span,
  columns: Span,
  onDiagonal: boolean,
  scale: number,
  into: Block,
): Block {
  const left = rowsOf(sets[rows.set], rows.first, rows.count);
  // Half the work is worth a pass to mirror it only for long rows.
  return onDiagonal && left.columns > SHORT_ROW
    ? multiplyByTranspose(left, { into, scale })
    : multiply(left, rowsOf(sets[columns.set], columns.first, columns.count), { into, scale, transposeB: true });
}

export function productCost({ columns }: Block): number {
  return 2 + 0.03 * columns;
}

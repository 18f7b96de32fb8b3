import { block, type Block, subBlock } from './block.js';

const CACHED_ROWS = 512;
const SMALL_TRIANGLE = 48;

function transposeBand({ data: source, stride, rows, columns }: Block, { data: target, stride: step }: Block): void {
  let column = 0;
  // Four columns at a time use half of each cache line that is read.
  for (; column + 3 < columns; column += 4) {
    for (let from = column, to = column * step, end = to + rows; to < end; from += stride, to++) {
      target[to] = source[from];
      target[to + step] = source[from + 1];
      target[to + 2 * step] = source[from + 2];
      target[to + 3 * step] = source[from + 3];
    }
  }
  for (; column < columns; column++)
    for (let row = 0; row < rows; row++) target[column * step + row] = source[row * stride + column];
}

export function transpose(from: Block, to: Block = block(from.columns, from.rows)): Block {
  for (let top = 0; top < from.rows; top += CACHED_ROWS)
    transposeBand(subBlock(from, top, 0, CACHED_ROWS), subBlock(to, 0, top));
  return to;
}

/** Copies the lower triangle of a square matrix over its upper one. */
export function mirrorLower(square: Block): void {
  const { data, stride, rows } = square;
  if (rows <= SMALL_TRIANGLE) {
    for (let i = 0; i < rows; i++) for (let j = 0; j < i; j++) data[j * stride + i] = data[i * stride + j];
    return;
  }
  const half = rows >> 1;
  transpose(subBlock(square, half, 0, Infinity, half), subBlock(square, 0, half));
  mirrorLower(subBlock(square, 0, 0, half, half));
  mirrorLower(subBlock(square, half, half));
}

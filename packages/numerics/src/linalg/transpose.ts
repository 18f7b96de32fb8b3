import { block, type Block, subBlock } from './block.js';

const CACHED_ROWS = 512;
const SMALL_TRIANGLE = 48;

// Four columns at a time use half of each cache line that is read.
function copyFourColumns(
  source: Float64Array,
  from: number,
  stride: number,
  target: Float64Array,
  to: number,
  step: number,
  rows: number,
): void {
  for (const end = to + rows; to < end; from += stride, to++) {
    target[to] = source[from];
    target[to + step] = source[from + 1];
    target[to + 2 * step] = source[from + 2];
    target[to + 3 * step] = source[from + 3];
  }
}

function transposeBand({ data: source, stride, rows, columns }: Block, { data: target, stride: step }: Block): void {
  const odd = columns % 4;
  for (let column = 0; column < odd; column++)
    for (let row = 0; row < rows; row++) target[column * step + row] = source[row * stride + column];
  for (let column = odd; column < columns; column += 4)
    copyFourColumns(source, column, stride, target, column * step, step, rows);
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

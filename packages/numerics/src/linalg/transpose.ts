import { block, type Block, subBlock } from './block.js';

const CACHED_ROWS = 512;
const STRIP = 32;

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

/** Copies the lower triangle of a square matrix over its upper one, by a quicker `transposeInto` if there is one. */
export function mirrorBy(square: Block, transposeInto: (from: Block, to: Block) => void = transpose): void {
  const { data, stride, rows } = square;
  for (let first = 0; first < rows; first += STRIP) {
    const end = Math.min(rows, first + STRIP);
    mirrorCorner(data, stride, first, end);
    if (end < rows) transposeInto(subBlock(square, end, first, Infinity, STRIP), subBlock(square, first, end, STRIP));
  }
}

function mirrorCorner(data: Float64Array, stride: number, first: number, end: number): void {
  for (let i = first; i < end; i++) for (let j = first; j < i; j++) data[j * stride + i] = data[i * stride + j];
}

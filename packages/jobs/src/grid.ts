// How a matrix is cut into blocks. Of a symmetric one, only those on and below the diagonal are computed.
import { trianglePosition } from '@bochner/numerics';

export interface Grid {
  /** The shape of each set of inputs: that of the rows and, unless the matrix is symmetric, that of the columns. */
  shapes: (readonly number[])[];
  side: number;
}

/** A block's first row and column, and its size. */
export interface Place {
  top: number;
  left: number;
  rows: number;
  columns: number;
}

export function isSymmetric({ shapes }: Pick<Grid, 'shapes'>): boolean {
  return shapes.length === 1;
}

export function matrixShape({ shapes }: Pick<Grid, 'shapes'>): [rows: number, columns: number] {
  return [shapes[0][0], shapes[shapes.length - 1][0]];
}

function blocksAcross(grid: Grid): number {
  return Math.ceil(matrixShape(grid)[1] / grid.side);
}

/** The number of the block in this row and column of blocks. */
export function blockIndex(grid: Grid, row: number, column: number): number {
  return (isSymmetric(grid) ? (row * (row + 1)) / 2 : row * blocksAcross(grid)) + column;
}

export function blockCount(grid: Grid): number {
  return blockIndex(grid, Math.ceil(matrixShape(grid)[0] / grid.side), 0);
}

export function placeOf(grid: Grid, index: number): Place {
  const [[height, width], across, { side }] = [matrixShape(grid), blocksAcross(grid), grid];
  const [row, column] = isSymmetric(grid) ? trianglePosition(index) : [Math.floor(index / across), index % across];
  const [top, left] = [row * side, column * side];
  return { top, left, rows: Math.min(side, height - top), columns: Math.min(side, width - left) };
}

// How a kernel matrix is cut into tiles for the threads. Of a symmetric matrix only one triangle has any.
import { trianglePosition } from '@bochner/numerics';
import type { Prepared, Span } from './blocks.js';

export interface Tiling {
  height: number;
  width: number;
  side: number;
  isSymmetric: boolean;
  tiles: number;
  /** For all the tiles, or 0 if they must stay on the calling thread or are not worth sending. */
  nanoseconds: number;
}

const [SHORTEST_TILE_NS, LONGEST_TILE_NS] = [2e5, 2e7];
const LARGEST_SIDE = 504;

export function tilingOf({ diagonals, nanosecondsPerEntry: cost, onCallingThread }: Prepared): Tiling {
  const isSymmetric = diagonals.length === 1;
  const [height, width] = [diagonals[0][0].length, diagonals.at(-1)![0].length];
  const wanted = Math.max(Math.sqrt(SHORTEST_TILE_NS / cost), Math.max(height, width) / 4);
  const total = (height * width * cost) / (isSymmetric ? 2 : 1);
  const isBrief = total <= SHORTEST_TILE_NS;
  const side =
    2 * Math.ceil(Math.min(LARGEST_SIDE, Math.sqrt(LONGEST_TILE_NS / cost), isBrief ? Infinity : wanted) / 2);
  const down = Math.ceil(height / side);
  const tiles = isSymmetric ? (down * (down + 1)) / 2 : down * Math.ceil(width / side);
  return { height, width, side, isSymmetric, tiles, nanoseconds: onCallingThread || isBrief ? 0 : total };
}

/** The blocks below the diagonal come first, so that the threads end on the cheaper ones on it. */
function symmetricPosition(tile: number, across: number): [number, number] {
  const below = (across * (across - 1)) / 2;
  if (tile >= below) return [tile - below, tile - below];
  const [row, column] = trianglePosition(tile);
  return [row + 1, column];
}

export function spansOf(
  { height, width, side, isSymmetric }: Tiling,
  tile: number,
): { rows: Span; columns: Span; onDiagonal: boolean } {
  const across = Math.ceil(width / side);
  const [row, column] = isSymmetric ? symmetricPosition(tile, across) : [Math.floor(tile / across), tile % across];
  return {
    rows: { set: 0, first: row * side, count: Math.min(side, height - row * side) },
    columns: { set: isSymmetric ? 0 : 1, first: column * side, count: Math.min(side, width - column * side) },
    onDiagonal: isSymmetric && row === column,
  };
}

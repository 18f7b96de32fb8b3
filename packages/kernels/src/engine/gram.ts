// Whole matrices from blocks, on every thread. Of a symmetric matrix only one triangle is computed.
import {
  type ArrayInput,
  block,
  type Block,
  type Examples,
  mirrorLower,
  place,
  requireMemory,
  runTiles,
  sharedBlock,
  subBlock,
  sum,
  type Task,
  toExamples,
  trianglePosition,
} from '@bochner/numerics';
import { KernelMatrix } from '../kernel-matrix.js';
import type { Prepared } from './blocks.js';
import type { KernelDescription } from './description.js';
import { fill, prepare } from './types.js';

interface Gram {
  prepared: Prepared;
  side: number;
  matrices: Block[];
}

const TILE_NANOSECONDS = 2e7;
const LEAST_TILE_NANOSECONDS = 2e5;
const LARGEST_SIDE = 504;

/** The blocks below the diagonal come first, so that the threads end on the cheaper ones on it. */
function symmetricPosition(tile: number, across: number): [number, number] {
  const below = (across * (across - 1)) / 2;
  if (tile >= below) return [tile - below, tile - below];
  const [row, column] = trianglePosition(tile);
  return [row + 1, column];
}

/** A block on the diagonal is filled only strictly below it. This adds the rest. */
export function completeDiagonalBlock(square: Block, diagonal: Float64Array): void {
  mirrorLower(square);
  for (let i = 0; i < square.rows; i++) square.data[i * (square.stride + 1)] = diagonal[i];
}

export const gramTask: Task<Gram> = {
  module: import.meta.url,
  name: 'gramTask',
  run({ prepared, side, matrices }, tile) {
    const { rows: height, columns: width } = matrices[0];
    const isSymmetric = prepared.diagonals.length === 1;
    const across = Math.ceil(width / side);
    const [row, column] = isSymmetric ? symmetricPosition(tile, across) : [Math.floor(tile / across), tile % across];
    const [top, left] = [row * side, column * side];
    const onDiagonal = isSymmetric && top === left;
    const rows = { set: 0, first: top, count: Math.min(side, height - top) };
    const blocks = fill(
      prepared,
      rows,
      { set: isSymmetric ? 0 : 1, first: left, count: Math.min(side, width - left) },
      onDiagonal,
    );
    for (let index = 0; index < matrices.length; index++) {
      const target = place(blocks[index], subBlock(matrices[index], top, left, side, side));
      if (onDiagonal) completeDiagonalBlock(target, prepared.diagonals[0][index].subarray(top));
      else if (isSymmetric)
        place(blocks[index], subBlock(matrices[index], left, top, side, side), { transposed: true });
    }
  },
};

export function prepareFinite(caller: string, description: KernelDescription, sets: Examples[]): Prepared {
  const prepared = prepare(description, sets);
  if (prepared.diagonals.every((set) => set.every((diagonal) => Number.isFinite(sum(diagonal))))) return prepared;
  throw new RangeError(`${caller}: the kernel overflows. Scale the inputs down, or lower weightStd or the depth.`);
}

/** The matrices that `description` fills, under these names. */
export function gramMatrices(
  caller: string,
  description: KernelDescription,
  names: string[],
  x: ArrayInput,
  z?: ArrayInput,
): KernelMatrix[] {
  const sets = [toExamples(`${caller}: x`, x), ...(z === undefined ? [] : [toExamples(`${caller}: z`, z)])];
  const [ofRows, ofColumns = ofRows] = sets;
  const shapeOf = ({ shape }: Examples): string => `[${shape.slice(1).join(', ')}]`;
  if (ofColumns !== ofRows && shapeOf(ofRows) !== shapeOf(ofColumns))
    throw new RangeError(
      `${caller}: the examples in x have the shape ${shapeOf(ofRows)}, but those in z have ${shapeOf(ofColumns)}.`,
    );
  const [height, width] = [ofRows.shape[0], ofColumns.shape[0]];
  requireMemory(
    `${caller}: the ${height} × ${width} kernel`,
    names.length * height * width,
    'Use fewer inputs, or `bochner kernel`, which works in blocks on disk. A Gaussian process does not need it whole.',
  );

  const prepared = prepareFinite(caller, description, sets);
  const cost = prepared.nanosecondsPerEntry;
  const quarter = Math.max(Math.sqrt(LEAST_TILE_NANOSECONDS / cost), Math.max(height, width) / 4);
  const side = 2 * Math.ceil(Math.min(LARGEST_SIDE, Math.sqrt(TILE_NANOSECONDS / cost), quarter) / 2);
  const down = Math.ceil(height / side);
  const tiles = sets.length === 1 ? (down * (down + 1)) / 2 : down * Math.ceil(width / side);
  const nanoseconds = prepared.onCallingThread ? 0 : (height * width * cost * sets.length) / 2;
  const matrices = names.map(() => (tiles > 1 ? sharedBlock(height, width) : block(height, width)));
  runTiles(gramTask, { prepared, side, matrices }, { label: 'Kernel matrix', tiles, nanoseconds });
  return names.map((name, index) => new KernelMatrix(matrices[index].data, name, sets[0], sets[1]));
}

// Whole matrices from blocks, on every thread.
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
} from '@bochner/numerics';
import { KernelMatrix } from '../kernel-matrix.js';
import type { Prepared } from './blocks.js';
import type { KernelDescription } from './description.js';
import { spansOf, type Tiling, tilingOf } from './tiling.js';
import { fill, prepare } from './types.js';

interface Gram {
  prepared: Prepared;
  tiling: Tiling;
  matrices: Block[];
}

const LARGEST_PRIVATE = 2 ** 14;

/** A block on the diagonal is filled only strictly below it. This adds the rest. */
export function completeDiagonalBlock(square: Block, diagonal: Float64Array): void {
  mirrorLower(square);
  for (let i = 0; i < square.rows; i++) square.data[i * (square.stride + 1)] = diagonal[i];
}

export const gramTask: Task<Gram> = {
  module: import.meta.url,
  name: 'gramTask',
  run({ prepared, tiling, matrices }, tile) {
    const { side, isSymmetric } = tiling;
    const { rows, columns, onDiagonal } = spansOf(tiling, tile);
    const [top, left] = [rows.first, columns.first];
    const blocks = fill(prepared, rows, columns, onDiagonal);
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
  throw new RangeError(
    `${caller}: the kernel overflows. Scale the inputs down, or lower its variance, weightStd, degree or depth.`,
  );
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
  const tiling = tilingOf(prepared);
  const { tiles, nanoseconds } = tiling;
  // Small matrices stay out of shared memory, which is slow to come back for reuse.
  const isPrivate = nanoseconds === 0 && height * width < LARGEST_PRIVATE;
  const matrices = names.map(() =>
    isPrivate ? block(height, width, new Float64Array(height * width)) : sharedBlock(height, width),
  );
  runTiles(gramTask, { prepared, tiling, matrices }, { label: 'Kernel matrix', tiles, nanoseconds });
  // As in `runTiles`, the list is emptied so that a minor collection can free the matrices.
  return names.map((name) => new KernelMatrix(matrices.shift()!.data, name, sets[0], sets[1]));
}

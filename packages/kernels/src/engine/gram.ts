// Whole matrices from blocks, on every thread. Of a symmetric matrix only one triangle is computed.
import {
  allocateShared,
  type ArrayInput,
  block,
  type Block,
  copyBlock,
  type Examples,
  mirrorLower,
  requireMemory,
  runTiles,
  subBlock,
  type Task,
  toExamples,
  transpose,
  trianglePosition,
} from '@bochner/numerics';
import type { NetworkDescription } from '../layers/layer.js';
import { KernelMatrix } from '../kernel-matrix.js';
import { networkFiller } from '../network/filler.js';
import type { BlockFiller, Prepared } from './blocks.js';

interface Gram {
  description: NetworkDescription;
  rows: Prepared;
  /** Left out for the kernel of the rows with themselves. */
  columns?: Prepared;
  side: number;
  outputs: { index: number; matrix: Block }[];
}

const TILE_NANOSECONDS = 2e7;

export const gramTask: Task<Gram> = {
  module: import.meta.url,
  name: 'gramTask',
  run({ description, rows, columns, side, outputs }, tile) {
    const filler: BlockFiller = networkFiller(description);
    const across = Math.ceil((columns ?? rows).count / side);
    const [top, left] = (columns ? [Math.floor(tile / across), tile % across] : trianglePosition(tile)).map(
      (index) => index * side,
    );
    const span = (points: Prepared, first: number) => ({ points, first, count: Math.min(side, points.count - first) });
    const onDiagonal = !columns && top === left;
    const blocks = filler.fill(span(rows, top), span(columns ?? rows, left), onDiagonal);
    for (const { index, matrix } of outputs) {
      const target = copyBlock(blocks[index], subBlock(matrix, top, left, side, side));
      if (onDiagonal) {
        mirrorLower(target);
        for (let i = 0; i < target.rows; i++) target.data[i * target.stride + i] = rows.diagonals[index][top + i];
      } else if (!columns) transpose(blocks[index], subBlock(matrix, left, top));
    }
  },
};

function prepare(caller: string, filler: BlockFiller, inputs: Examples): Prepared {
  const points = filler.prepare(inputs);
  if (!points.diagonals.every((diagonal) => diagonal.every(Number.isFinite))) {
    throw new RangeError(`${caller}: the kernel overflows. Scale the inputs down, or lower weightStd or the depth.`);
  }
  return points;
}

/** The matrices that `wanted` names, each given by its index among those that the description fills. */
export function gramMatrices(
  caller: string,
  description: NetworkDescription,
  wanted: { index: number; name: string }[],
  x: ArrayInput,
  z?: ArrayInput,
): KernelMatrix[] {
  const rowInputs = toExamples(`${caller}: x`, x);
  const columnInputs = z === undefined ? undefined : toExamples(`${caller}: z`, z);
  const [shapeOfX, shapeOfZ] = [rowInputs, columnInputs ?? rowInputs].map(
    ({ shape }) => `[${shape.slice(1).join(', ')}]`,
  );
  if (shapeOfX !== shapeOfZ)
    throw new RangeError(`${caller}: the examples in x have the shape ${shapeOfX}, but those in z have ${shapeOfZ}.`);
  const [height, width] = [rowInputs.shape[0], (columnInputs ?? rowInputs).shape[0]];
  requireMemory(
    `${caller}: the ${height} × ${width} kernel`,
    wanted.length * height * width,
    'Use fewer inputs, or compute it in parts by passing two sets.',
  );

  const filler: BlockFiller = networkFiller(description);
  const rows = prepare(caller, filler, rowInputs);
  const columns = columnInputs && prepare(caller, filler, columnInputs);
  const cost = filler.nanosecondsPerEntry(rows);
  const side =
    8 * Math.ceil(Math.min(504, Math.sqrt(TILE_NANOSECONDS / cost), Math.max(64, Math.max(height, width) / 4)) / 8);
  const down = Math.ceil(height / side);
  const outputs = wanted.map(({ index }) => ({ index, matrix: block(height, width, allocateShared(height * width)) }));
  runTiles(
    gramTask,
    { description, rows, columns, side, outputs },
    {
      label: 'Kernel matrix',
      tiles: columns ? down * Math.ceil(width / side) : (down * (down + 1)) / 2,
      nanoseconds: (height * width * cost) / (columns ? 1 : 2),
    },
  );
  return wanted.map(({ name }, index) => new KernelMatrix(outputs[index].matrix.data, name, rowInputs, columnInputs));
}

// A dense layer's gradient is the outer product of its input and its delta, so its share of the kernel is a product of
// two Gram matrices, and no Jacobian is ever stored.
import {
  allocateShared,
  block,
  type Block,
  multiply,
  multiplyByTranspose,
  place,
  requireMemory,
  rowsOf,
  runTiles,
  share,
  subBlock,
  type Task,
  trianglePosition,
} from '@bochner/numerics';
import type { GradientFactors } from './finite-network.js';

const TILE_ROWS = 200;

interface Products {
  left: GradientFactors[];
  /** Left out when it is the same as `left`. */
  right?: GradientFactors[];
  outputs: number;
  side: number;
  across: number;
  inPairs: boolean;
  result: Block;
}

const buffers = [0, 1, 2].map(() => new Float64Array(0));

function scratch(index: number, rows: number, columns: number): Block {
  if (buffers[index].length < rows * columns) buffers[index] = new Float64Array(rows * columns);
  return block(rows, columns, buffers[index]);
}

function addProducts(to: Float64Array, from: Float64Array, start: number, weights: Float64Array): void {
  for (let i = 0; i < weights.length; i++) to[start + i] += weights[i] * from[start + i];
}

function addWeighted(total: Block, deltas: Block, inputs: Block, scale: number, shift: number, outputs: number): void {
  const weights = new Float64Array(total.columns);
  for (let example = 0; example < inputs.rows; example++) {
    for (let column = 0, at = 0; column < inputs.columns; column++) {
      const weight = scale * inputs.data[example * inputs.columns + column] + shift;
      for (const end = at + outputs; at < end; at++) weights[at] = weight;
    }
    for (let row = example * outputs; row < (example + 1) * outputs; row++)
      addProducts(total.data, deltas.data, row * total.columns, weights);
  }
}

/** Writes the k × k blocks of one example's rows end to end. */
function writePairs({ data, columns, stride }: Block, result: Float64Array, outputs: number): void {
  for (let left = 0, to = 0; left < columns; left += outputs)
    for (let from = left; from < outputs * stride; from += stride)
      for (let b = 0; b < outputs; b++) result[to++] = data[from + b];
}

/** Puts a tile, or its transpose, at the examples (top, first) of the result. */
function write(
  { result, outputs, inPairs }: Products,
  tile: Block,
  top: number,
  first: number,
  transposed: boolean,
): void {
  const [rows, columns] = transposed ? [tile.columns, tile.rows] : [tile.rows, tile.columns];
  if (!inPairs)
    return void place(tile, subBlock(result, top * outputs, first * outputs, rows, columns), { transposed });
  const upright = transposed ? place(tile, scratch(1, rows, columns), { transposed }) : tile;
  for (let row = 0; row < rows; row += outputs) {
    const start = (top * outputs + row) * result.columns + first * outputs ** 2;
    writePairs(rowsOf(upright, row, outputs), result.data.subarray(start), outputs);
  }
}

export const gradientProductsTask: Task<Products> = {
  module: import.meta.url,
  name: 'gradientProductsTask',
  run(products, tile) {
    const { left, right, outputs, side, across } = products;
    const [top, first] = (right ? [Math.floor(tile / across), tile % across] : trianglePosition(tile)).map(
      (index) => index * side,
    );
    const cut = ({ delta, input }: GradientFactors, from: number): { delta: Block; input?: Block } => ({
      delta: rowsOf(delta, from * outputs, side * outputs),
      input: input && rowsOf(input, from, side),
    });
    const isDiagonal = !right && top === first;
    const innerProducts = (a: Block, b: Block, into: Block): Block =>
      isDiagonal ? multiplyByTranspose(a, { into }) : multiply(a, b, { into, transposeB: true });
    const pairs = left.map((factors, index) => [cut(factors, top), cut((right ?? left)[index], first)]);
    const [rows, columns] = pairs[0].map(({ delta }) => delta.rows);
    const total = scratch(0, rows, columns);
    total.data.fill(0);
    pairs.forEach(([a, b], index) => {
      const deltas = innerProducts(a.delta, b.delta, scratch(1, rows, columns));
      const inputs = scratch(2, rows / outputs, columns / outputs);
      if (a.input) innerProducts(a.input, b.input!, inputs);
      else inputs.data.fill(0);
      addWeighted(total, deltas, inputs, left[index].weightScale ** 2, left[index].biasScale ** 2, outputs);
    });
    write(products, total, top, first, false);
    if (!right && !isDiagonal) write(products, total, first, top, true);
  },
};

/** J Jᵀ between two sets of factors. Its axes are [left, right, k, k] as 'pairs', and [left, k, right, k] as a 'matrix'. */
export function gradientProducts(
  left: GradientFactors[],
  right: GradientFactors[] | undefined,
  outputs: number,
  layout: 'pairs' | 'matrix',
): Float64Array {
  const [height, width] = [left, right ?? left].map(([{ delta }]) => delta.rows / outputs);
  const size = height * width * outputs ** 2;
  requireMemory(`A ${height * outputs} × ${width * outputs} kernel`, size, 'Use fewer inputs.');
  const side = Math.ceil(TILE_ROWS / outputs);
  const [down, across] = [height, width].map((count) => Math.ceil(count / side));
  const depth = left.reduce(
    (total, { delta, input }) => total + delta.columns + (input?.columns ?? 0) / outputs ** 2 + 30,
    0,
  );
  const shared = (set: GradientFactors[]): GradientFactors[] =>
    set.map((factors) => ({
      ...factors,
      input: factors.input && { ...factors.input, data: share(factors.input.data) },
    }));
  const result = block(height * outputs, width * outputs, allocateShared(size));
  runTiles(
    gradientProductsTask,
    {
      left: shared(left),
      right: right && shared(right),
      outputs,
      side,
      across,
      inPairs: layout === 'pairs' && outputs > 1,
      result,
    },
    {
      label: 'Empirical NTK',
      tiles: right ? down * across : (down * (down + 1)) / 2,
      nanoseconds: 0.02 * size * depth,
    },
  );
  return result.data;
}

/** The factors whose products, as of one output, are the mean of the kernel over the outputs. */
export function averagedFactors(set: GradientFactors[], outputs: number): GradientFactors[] {
  return set.map(({ delta, weightScale, biasScale, ...rest }) => ({
    ...rest,
    delta: block(delta.rows / outputs, outputs * delta.columns, delta.data),
    weightScale: weightScale / Math.sqrt(outputs),
    biasScale: biasScale / Math.sqrt(outputs),
  }));
}

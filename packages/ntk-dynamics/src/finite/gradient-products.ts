// A dense layer's gradient is the outer product of its input and its delta, so its share of the kernel is a product of
// two Gram matrices, and no Jacobian is ever stored.
import {
  allocateShared,
  block,
  type Block,
  multiply,
  multiplyByTranspose,
  requireMemory,
  rowsOf,
  runTiles,
  share,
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
  /** How far apart the entries of neighbouring row examples, column examples, row outputs and column outputs are. */
  strides: number[];
  result: Float64Array;
}

const buffers = [0, 1, 2].map(() => new Float64Array(0));

function scratch(index: number, rows: number, columns: number): Block {
  if (buffers[index].length < rows * columns) buffers[index] = new Float64Array(rows * columns);
  return block(rows, columns, buffers[index]);
}

function addWeighted(total: Block, deltas: Block, inputs: Block, scale: number, shift: number, outputs: number): void {
  const [to, from] = [total.data, deltas.data];
  for (let row = 0, place = 0; row < total.rows; row++) {
    const first = Math.floor(row / outputs) * inputs.columns;
    for (let column = 0; column < inputs.columns; column++) {
      const weight = scale * inputs.data[first + column] + shift;
      for (const end = place + outputs; place < end; place++) to[place] += weight * from[place];
    }
  }
}

function scatter(
  { data, rows, columns }: Block,
  result: Float64Array,
  origin: number,
  strides: number[],
  outputs: number,
): void {
  const [down, across, rowOutput, columnOutput] = strides;
  for (let row = 0, place = 0; row < rows; row++) {
    const start = origin + Math.floor(row / outputs) * down + (row % outputs) * rowOutput;
    for (let column = 0; column < columns / outputs; column++)
      for (let b = 0, to = start + column * across; b < outputs; b++, to += columnOutput) result[to] = data[place++];
  }
}

export const gradientProductsTask: Task<Products> = {
  module: import.meta.url,
  name: 'gradientProductsTask',
  run({ left, right, outputs, side, across, strides, result }, tile) {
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
    const [down, along, rowOutput, columnOutput] = strides;
    scatter(total, result, top * down + first * along, strides, outputs);
    if (!right && !isDiagonal)
      scatter(total, result, top * along + first * down, [along, down, columnOutput, rowOutput], outputs);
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
  const strides = [
    width * outputs ** 2,
    ...(layout === 'pairs' ? [outputs ** 2, outputs] : [outputs, width * outputs]),
    1,
  ];
  const depth = left.reduce(
    (total, { delta, input }) => total + delta.columns + (input?.columns ?? 0) / outputs ** 2 + 30,
    0,
  );
  const shared = (set: GradientFactors[]): GradientFactors[] =>
    set.map((factors) => ({
      ...factors,
      input: factors.input && { ...factors.input, data: share(factors.input.data) },
    }));
  const result = allocateShared(size);
  runTiles(
    gradientProductsTask,
    { left: shared(left), right: right && shared(right), outputs, side, across, strides, result },
    {
      label: 'Empirical NTK',
      tiles: right ? down * across : (down * (down + 1)) / 2,
      nanoseconds: 0.02 * size * depth,
    },
  );
  return result;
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

// A dense layer's gradient is the outer product of its input and its delta, so its share of the kernel is a product of
// two Gram matrices, and no Jacobian is ever stored.
import {
  type Block,
  block,
  multiply,
  multiplyByTranspose,
  place,
  requireMemory,
  rowsOf,
  runTiles,
  share,
  sharedBlock,
  SimdModule,
  subBlock,
  type Task,
  trianglePosition,
} from '@bochner/numerics';
import { binaries } from '../generated/gradient-products.js';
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

const simd = new SimdModule<Record<'addWeighted' | 'toPairs', (...numbers: number[]) => void>>(binaries);

/** Puts a tile, or its transpose, at the examples (top, first) of the result. `rooms` are two more arrays of its size. */
function write(
  { result, outputs, inPairs }: Products,
  tile: Block,
  rooms: Float64Array[],
  [top, first]: number[],
  transposed: boolean,
): void {
  const [rows, columns] = transposed ? [tile.columns, tile.rows] : [tile.rows, tile.columns];
  if (!inPairs)
    return void place(tile, subBlock(result, top * outputs, first * outputs, rows, columns), { transposed });
  const upright = transposed ? place(tile, block(rows, columns, rooms[0]), { transposed }) : tile;
  simd.functions.toPairs(upright.data.byteOffset, rooms[1].byteOffset, rows / outputs, columns / outputs, outputs);
  const pairs = block(rows / outputs, columns * outputs, rooms[1]);
  const byExample = block(result.rows / outputs, result.columns * outputs, result.data);
  place(pairs, subBlock(byExample, top, first * outputs ** 2, pairs.rows, pairs.columns));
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
    const [total, deltas, inputs, weights] = simd.scratch(rows * columns, rows * columns, rows * columns, columns);
    const examples = block(rows / outputs, columns / outputs, inputs);
    total.fill(0);
    pairs.forEach(([a, b], index) => {
      innerProducts(a.delta, b.delta, block(rows, columns, deltas));
      if (a.input) innerProducts(a.input, b.input!, examples);
      else inputs.fill(0, 0, examples.rows * examples.columns);
      const addresses = [total, deltas, inputs, weights].map(({ byteOffset }) => byteOffset);
      const { weightScale, biasScale } = left[index];
      simd.functions.addWeighted(
        ...addresses,
        examples.rows,
        examples.columns,
        outputs,
        weightScale ** 2,
        biasScale ** 2,
      );
    });
    const whole = block(rows, columns, total);
    write(products, whole, [deltas, inputs], [top, first], false);
    if (!right && !isDiagonal) write(products, whole, [deltas, inputs], [first, top], true);
  },
};

export function requireKernelMemory(rows: number, columns: number): void {
  requireMemory(`A ${rows} × ${columns} kernel`, rows * columns, 'Use fewer inputs.');
}

/** J Jᵀ between two sets of factors. Its axes are [left, right, k, k] as 'pairs', and [left, k, right, k] as a 'matrix'. */
export function gradientProducts(
  left: GradientFactors[],
  right: GradientFactors[] | undefined,
  outputs: number,
  layout: 'pairs' | 'matrix',
): Float64Array {
  const [height, width] = [left, right ?? left].map(([{ delta }]) => delta.rows / outputs);
  const size = height * width * outputs ** 2;
  requireKernelMemory(height * outputs, width * outputs);
  const side = Math.ceil(TILE_ROWS / outputs);
  const [down, across] = [height, width].map((count) => Math.ceil(count / side));
  const depth = left.reduce(
    (total, { delta, input }) => total + delta.columns + (input?.columns ?? 0) / outputs ** 2 + 30,
    0,
  );
  const shared = (set: GradientFactors[]): GradientFactors[] =>
    set.map(({ layer, delta, input, weightScale, biasScale }) => ({
      layer,
      delta,
      weightScale,
      biasScale,
      input: input && { ...input, data: share(input.data) },
    }));
  const result = sharedBlock(height * outputs, width * outputs);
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
  return set.map(({ delta, narrowDelta, weightScale, biasScale, ...rest }) => ({
    ...rest,
    delta: narrowDelta?.() ?? block(delta.rows / outputs, outputs * delta.columns, delta.data),
    weightScale: weightScale / Math.sqrt(outputs),
    biasScale: biasScale / Math.sqrt(outputs),
  }));
}

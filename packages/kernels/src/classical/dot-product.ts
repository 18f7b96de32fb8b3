// Kernels that depend on the inputs' inner product and norms alone.
import type { Block } from '@bochner/numerics';
import { inverseRoot } from '../activations/activation.js';
import type { KernelType, Prepared } from '../engine/blocks.js';
import { innerProducts, productCost, sharedRows, squaredNorms } from '../engine/inner-products.js';
import { requireSquarable } from '../input-checks.js';
import { loadTerms, selectBlock, simd } from './scratch.js';

/** (variance · x·x′ + offset)^degree. */
export interface DotProduct {
  type: 'dotProduct';
  variance: number;
  offset: number;
  degree: number;
}

export interface ArcCosine {
  type: 'arcCosine';
  order: number;
  depth: number;
}

interface Points<Own> extends Prepared {
  description: Own;
  inputs: Block[];
}

function diagonalOf(inputs: Block, { variance, offset, degree }: DotProduct): Float64Array {
  const norms = squaredNorms(requireSquarable(inputs));
  const { data } = selectBlock(1, norms.length, false, 0).values;
  for (let i = 0; i < norms.length; i++) data[i] = variance * norms[i];
  simd.functions.raise(offset, degree);
  norms.set(data.subarray(0, norms.length));
  return norms;
}

export const dotProductType: KernelType<DotProduct, Points<DotProduct>> = {
  prepare(description, sets) {
    const inputs = sets.map(sharedRows);
    return {
      type: 'dotProduct',
      description,
      inputs,
      diagonals: inputs.map((set) => [diagonalOf(set, description)]),
      nanosecondsPerEntry: productCost(inputs[0]),
    };
  },
  fill({ description: { variance, offset, degree }, inputs }, rows, columns, onDiagonal) {
    const { values } = selectBlock(rows.count, columns.count, onDiagonal);
    innerProducts(inputs, rows, columns, onDiagonal, variance, values);
    simd.functions.raise(offset, degree);
    return [values];
  },
};

function lastSquare({ order, depth }: ArcCosine, square: number): number {
  for (let layer = 0; layer < depth; layer++) square = order === 2 ? 3 * square * square : order === 1 ? square : 1;
  return square;
}

interface Angles extends Points<ArcCosine> {
  inverseNorms: Float64Array[];
  /** The roots of the diagonal. */
  lastNorms: Float64Array[];
}

export const arcCosineType: KernelType<ArcCosine, Angles> = {
  prepare(description, sets) {
    const inputs = sets.map(sharedRows).map((set) => requireSquarable(set, description.order === 0));
    const squares = inputs.map(squaredNorms);
    // At order 0 the diagonal is 1 whatever the norm, and would hide an overflow.
    const diagonals = squares.map((set) => [set.map((square) => lastSquare(description, square) + 0 * square)]);
    return {
      type: 'arcCosine',
      description,
      inputs,
      inverseNorms: squares.map((set) => set.map(inverseRoot)),
      lastNorms: diagonals.map(([set]) => set.map(Math.sqrt)),
      diagonals,
      nanosecondsPerEntry: productCost(inputs[0]) + 2 * description.depth,
    };
  },
  fill({ description: { order, depth }, inputs, inverseNorms, lastNorms }, rows, columns, onDiagonal) {
    const scratch = selectBlock(rows.count, columns.count, onDiagonal);
    const { scaleBy, nextCosines } = simd.functions;
    innerProducts(inputs, rows, columns, onDiagonal, 1, scratch.values);
    scaleBy(...loadTerms(scratch, inverseNorms, rows, columns));
    for (let layer = 0; layer < depth; layer++) nextCosines(order);
    scaleBy(...loadTerms(scratch, lastNorms, rows, columns));
    return [scratch.values];
  },
};

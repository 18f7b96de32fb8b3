// Kernels that depend on the inputs' inner product and norms alone.
import type { Block } from '@bochner/numerics';
import type { KernelType, Prepared } from '../engine/blocks.js';
import { innerProducts, productCost, sharedRows, squaredNorms } from '../engine/inner-products.js';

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

function raise(products: Float64Array, { variance, offset, degree }: DotProduct): Float64Array {
  for (let i = 0; i < products.length; i++) {
    const base = variance * products[i] + offset;
    let power = base;
    for (let k = 1; k < degree; k++) power *= base;
    products[i] = power;
  }
  return products;
}

export const dotProductType: KernelType<DotProduct, Points<DotProduct>> = {
  prepare(description, sets) {
    const inputs = sets.map(sharedRows);
    return {
      type: 'dotProduct',
      description,
      inputs,
      diagonals: inputs.map((set) => [raise(squaredNorms(set), description)]),
      nanosecondsPerEntry: productCost(inputs[0]),
    };
  },
  fill({ description, inputs }, rows, columns, onDiagonal) {
    const products = innerProducts(inputs, rows, columns, onDiagonal, 1);
    raise(products.data, description);
    return [products];
  },
};

/** Jₙ(θ)/Jₙ(0), which is the next layer's cos θ. */
function nextCosine(order: number, cosine: number): number {
  // Rounding would cost equal inputs half their digits.
  if (cosine > 1 - 4e-15) return 1;
  const rest = Math.acos(Math.min(1, -cosine));
  const sine = Math.sin(rest);
  return (
    (order === 0 ? rest : order === 1 ? sine + rest * cosine : sine * cosine + (rest * (1 + 2 * cosine * cosine)) / 3) /
    Math.PI
  );
}

function lastSquare({ order, depth }: ArcCosine, square: number): number {
  for (let layer = 0; layer < depth; layer++) square = (order === 2 ? 3 : 1) * square ** order;
  return square;
}

export const arcCosineType: KernelType<ArcCosine, Points<ArcCosine> & { norms: Float64Array[] }> = {
  prepare(description, sets) {
    const inputs = sets.map(sharedRows);
    const squares = inputs.map(squaredNorms);
    const diagonals = squares.map((set) => [set.map((square) => lastSquare(description, square))]);
    return {
      type: 'arcCosine',
      description,
      inputs,
      norms: squares.map((set) => set.map(Math.sqrt)),
      diagonals,
      nanosecondsPerEntry: productCost(inputs[0]) + 40 * description.depth,
    };
  },
  fill({ description: { order, depth }, inputs, norms, diagonals }, rows, columns, onDiagonal) {
    const products = innerProducts(inputs, rows, columns, onDiagonal, 1);
    for (let i = rows.first, at = 0; i < rows.first + rows.count; i++) {
      for (let j = columns.first; j < columns.first + columns.count; j++, at++) {
        let cosine = products.data[at] / (norms[rows.set][i] * norms[columns.set][j]) || 0;
        for (let layer = 0; layer < depth; layer++) cosine = nextCosine(order, cosine);
        products.data[at] = cosine * Math.sqrt(diagonals[rows.set][0][i]) * Math.sqrt(diagonals[columns.set][0][j]);
      }
    }
    return [products];
  },
};

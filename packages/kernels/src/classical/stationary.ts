// Kernels that depend on the distance r between the inputs alone, measured in length scales.
import {
  block,
  type Block,
  copyBlock,
  type Examples,
  rowOf,
  rowsOf,
  SimdModule,
  squaredDistance,
  tabulate,
  transpose,
  zeros,
} from '@bochner/numerics';
import type { KernelType, Prepared, Span } from '../engine/blocks.js';
import { innerProducts, productCost, sharedRows, squaredNorms } from '../engine/inner-products.js';
import { even } from '../engine/strip.js';
import { binaries } from '../generated/stationary.js';
import { MaternTable } from './matern.js';

type Shape =
  | { profile: 'squaredExponential' }
  | { profile: 'matern'; nu: number }
  | { profile: 'rationalQuadratic'; alpha: number }
  | { profile: 'periodic'; period: number };

/** A length scale that is left out is 1, or is fitted by a Gaussian process. */
export type Stationary = Shape & { type: 'stationary'; variance: number; lengthScale?: number | readonly number[] };

interface Points extends Prepared {
  description: Stationary;
  inputs: Block[];
  norms: Float64Array[];
}

const FEW_DIMENSIONS = 8;
// Below this share of the squared norms, a distance taken from inner products has lost too many digits.
const NEAR = 1e-4;

type Name = 'directSquares' | 'addNorms' | 'squaredExponential' | 'matern' | 'rationalQuadratic';

const simd = new SimdModule<Record<Name, (...numbers: number[]) => number>>(binaries);

let lastTable: { nu: number; table: MaternTable } | undefined;

/** Turns squared distances, in WebAssembly memory, into the kernel's values. */
function applyProfile(squares: Float64Array, shape: Stationary): void {
  const [{ functions }, { byteOffset, length }, { variance }] = [simd, squares, shape];
  if (shape.profile === 'rationalQuadratic') functions.rationalQuadratic(byteOffset, length, variance, shape.alpha);
  else if (shape.profile !== 'matern') functions.squaredExponential(byteOffset, length, variance);
  else if ([0.5, 1.5, 2.5].includes(shape.nu)) functions.matern(byteOffset, length, variance, shape.nu);
  else {
    if (lastTable?.nu !== shape.nu) lastTable = { nu: shape.nu, table: new MaternTable(shape.nu) };
    for (let i = 0; i < length; i++) squares[i] = variance * lastTable.table.at(squares[i]);
  }
}

/** The inputs about `centre`, in length scales. A periodic kernel is a squared exponential of points on circles. */
function scaled(description: Stationary, inputs: Block, centre: Float64Array): Block {
  const { lengthScale = 1 } = description;
  if (typeof lengthScale !== 'number' && lengthScale.length !== inputs.columns) {
    throw new RangeError(
      `The kernel has ${lengthScale.length} length scales, but the examples have ${inputs.columns} values each.`,
    );
  }
  const factors = tabulate(inputs.columns, (j) => 1 / (typeof lengthScale === 'number' ? lengthScale : lengthScale[j]));
  const period = description.profile === 'periodic' ? description.period : 0;
  const result = block(inputs.rows, inputs.columns * (period ? 2 : 1));
  for (let i = 0, at = 0; i < inputs.rows; i++) {
    for (let j = 0; j < inputs.columns; j++, at++) {
      const offset = inputs.data[at] - centre[j];
      if (period)
        result.data.set(
          [Math.cos, Math.sin].map((wave) => factors[j] * wave((2 * Math.PI * offset) / period)),
          2 * at,
        );
      else result.data[at] = factors[j] * offset;
    }
  }
  return result;
}

function fill({ description, inputs, norms }: Points, rows: Span, columns: Span, onDiagonal: boolean): Block[] {
  const [left, right] = [rows, columns].map(({ set, first, count }) => rowsOf(inputs[set], first, count));
  const [size, stride] = [left.columns, even(columns.count)];
  const isDirect = size <= FEW_DIMENSIONS;
  const [data, points, others] = simd.scratch(
    rows.count * stride,
    isDirect ? rows.count * size : 0,
    (isDirect ? size : 1) * stride,
  );
  const values = { data, rows: rows.count, columns: columns.count, stride };
  if (isDirect) {
    copyBlock(left, block(rows.count, size, points));
    transpose(right, { data: others, rows: size, columns: columns.count, stride });
  } else {
    innerProducts(inputs, rows, columns, onDiagonal, -2, values);
    others.set(norms[columns.set].subarray(columns.first, columns.first + columns.count));
  }
  const { directSquares, addNorms } = simd.functions;
  for (let i = 0; i < rows.count; i++) {
    const row = data.subarray(i * stride, i * stride + (onDiagonal ? i : columns.count));
    if (isDirect)
      directSquares(row.byteOffset, row.length, points.byteOffset + 8 * i * size, others.byteOffset, 8 * stride, size);
    else if (addNorms(row.byteOffset, row.length, norms[rows.set][rows.first + i], others.byteOffset, NEAR)) {
      for (let j = row.indexOf(-1); j >= 0; j = row.indexOf(-1, j + 1))
        row[j] = squaredDistance(rowOf(left, i), rowOf(right, j));
    }
    applyProfile(row, description);
  }
  return [values];
}

export const stationaryType: KernelType<Stationary, Points> = {
  prepare(description, sets: Examples[]) {
    const rows = sets.map(sharedRows);
    const inputs = rows.map((set) => scaled(description, set, rowOf(rows[0], 0)));
    const diagonals = rows.map((set) => [zeros([set.rows]).data.fill(description.variance)]);
    return {
      type: 'stationary',
      description,
      inputs,
      norms: inputs.map(squaredNorms),
      diagonals,
      nanosecondsPerEntry: 3 + productCost(inputs[0]),
    };
  },
  fill,
};

// Kernels that depend on the distance r between the inputs alone, measured in length scales.
import { block, type Block, type Examples, exponentiate, rowOf, tabulate, zeros } from '@bochner/numerics';
import type { KernelType, Prepared, Span } from '../engine/blocks.js';
import { innerProducts, productCost, sharedRows, squaredNorms } from '../engine/inner-products.js';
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

const FEW_DIMENSIONS = 4;
// Below this share of the squared norms, a distance taken from inner products has lost too many digits.
const NEAR = 1e-4;

let lastTable: { nu: number; table: MaternTable } | undefined;

function applyMatern(squares: Float64Array, nu: number): void {
  if (![0.5, 1.5, 2.5].includes(nu)) {
    if (lastTable?.nu !== nu) lastTable = { nu, table: new MaternTable(nu) };
    for (let i = 0; i < squares.length; i++) squares[i] = lastTable.table.at(squares[i]);
    return;
  }
  for (let i = 0; i < squares.length; i++) squares[i] = Math.min(1e4, Math.sqrt(2 * nu * squares[i]));
  const decays = exponentiate(squares.slice(), -1);
  const [linear, quadratic] = [Number(nu > 1), Number(nu > 2) / 3];
  for (let i = 0; i < squares.length; i++)
    squares[i] = (1 + squares[i] * (linear + quadratic * squares[i])) * decays[i];
}

function applyProfile(squares: Float64Array, shape: Shape): void {
  if (shape.profile === 'matern') return applyMatern(squares, shape.nu);
  if (shape.profile !== 'rationalQuadratic') return void exponentiate(squares, -0.5);
  for (let i = 0; i < squares.length; i++) squares[i] = Math.log1p(squares[i] / (2 * shape.alpha));
  exponentiate(squares, -shape.alpha);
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

function squaredDistances({ inputs, norms }: Points, rows: Span, columns: Span, onDiagonal: boolean): Block {
  const [left, right] = [inputs[rows.set].data, inputs[columns.set].data];
  const size = inputs[0].columns;
  const isDirect = size <= FEW_DIMENSIONS;
  const squares = isDirect
    ? block(rows.count, columns.count, new Float64Array(rows.count * columns.count))
    : innerProducts(inputs, rows, columns, onDiagonal, -2);
  const [rowNorms, columnNorms, { data }] = [norms[rows.set], norms[columns.set], squares];
  for (let i = rows.first, at = 0; i < rows.first + rows.count; i++) {
    for (let j = columns.first; j < columns.first + columns.count; j++, at++) {
      const both = rowNorms[i] + columnNorms[j];
      if (!isDirect && (data[at] += both) > NEAR * both) continue;
      let total = 0;
      for (let k = 0; k < size; k++)
        total += (left[i * size + k] - right[j * size + k]) * (left[i * size + k] - right[j * size + k]);
      data[at] = total;
    }
  }
  return squares;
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
      nanosecondsPerEntry: 8 + productCost(inputs[0]),
    };
  },

  fill(points, rows, columns, onDiagonal) {
    const values = squaredDistances(points, rows, columns, onDiagonal);
    const { data } = values;
    const { variance } = points.description;
    applyProfile(data, points.description);
    if (variance !== 1) for (let i = 0; i < data.length; i++) data[i] *= variance;
    return [values];
  },
};

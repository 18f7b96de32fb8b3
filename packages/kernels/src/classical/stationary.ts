// Kernels that depend on the distance r between the inputs alone, measured in length scales.
import {
  allocate,
  block,
  type Block,
  blockOf,
  copyBlock,
  type Examples,
  rowOf,
  rowsOf,
  squaredDistance,
  tabulate,
  transpose,
} from '@bochner/numerics';
import type { KernelType, Prepared, Span } from '../engine/blocks.js';
import { innerProducts, productCost, sharedRows, squaredNorms } from '../engine/inner-products.js';
import { largestSize } from '../input-checks.js';
import { MaternTable } from './matern.js';
import { loadTerms, selectBlock, simd } from './scratch.js';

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
  /** What their squared distances are multiplied by to be in length scales. */
  scale: number;
  /** In length scales, for inputs whose distances come from inner products. */
  norms: Float64Array[];
}

const FEW_DIMENSIONS = 8;
const PROBES = 4;
const LARGEST_SQUARABLE = 1e100;
// Below this share of the squared norms, a distance taken from inner products has lost too many digits.
const NEAR = 1e-4;

let lastTable: { nu: number; table: MaternTable } | undefined;

/** Turns the squared distances in the selected block into the kernel's values. */
function applyProfile(squares: Block, onDiagonal: boolean, shape: Stationary): void {
  const [{ functions }, { variance }] = [simd, shape];
  if (shape.profile === 'rationalQuadratic') return functions.rationalQuadratic(variance, shape.alpha);
  if (shape.profile !== 'matern') return functions.decay(variance, 0.5);
  if ([0.5, 1.5, 2.5].includes(shape.nu)) return functions.matern(variance, shape.nu);
  if (lastTable?.nu !== shape.nu) lastTable = { nu: shape.nu, table: new MaternTable(shape.nu) };
  const [{ table }, { data, rows, columns, stride }] = [lastTable, squares];
  for (let i = 0; i < rows; i++)
    for (let at = i * stride, end = at + (onDiagonal ? i : columns); at < end; at++)
      data[at] = variance * table.at(data[at]);
}

function lengthScalesOf({ lengthScale = 1 }: Stationary, size: number): Float64Array {
  if (typeof lengthScale === 'number') return tabulate(size, () => lengthScale);
  if (lengthScale.length === size) return Float64Array.from(lengthScale);
  throw new RangeError(
    `The kernel has ${lengthScale.length} length scales, but the examples have ${size} values each.`,
  );
}

/** For each axis the value nearest to zero. Taking it off keeps the digits of inputs such as dates, and costs none of any other. */
function centreOf(inputs: Block): Float64Array {
  const { data, rows, columns } = inputs;
  const centre = rowOf(inputs, 0).slice();
  for (let at = columns; at < rows * columns;)
    for (let j = 0; j < columns; j++, at++) if (Math.abs(data[at]) < Math.abs(centre[j])) centre[j] = data[at];
  return centre;
}

/** The inputs about `centre`, in length scales. A periodic kernel is a squared exponential of points on circles. */
function scaled(description: Stationary, { data, rows, columns }: Block, centre: Float64Array): Block {
  const lengths = lengthScalesOf(description, columns);
  const period = description.profile === 'periodic' ? description.period : 0;
  const result = allocate(rows * columns * (period ? 2 : 1));
  let overflow = 0;
  for (let i = 0, at = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++, at++) {
      const offset = data[at] - centre[j];
      if (period) {
        const angle = 2 * Math.PI * ((offset % period) / period);
        overflow += 0 * (result[2 * at] = Math.cos(angle) / lengths[j]);
        overflow += 0 * (result[2 * at + 1] = Math.sin(angle) / lengths[j]);
      } else overflow += 0 * (result[at] = offset / lengths[j]);
    }
  }
  if (overflow === 0) return block(rows, result.length / rows, result);
  throw new RangeError('The inputs overflow when measured in length scales. Scale them down, or raise lengthScale.');
}

/** Whether inputs can go without a copy: one length scale of a sober size, and an origin not far from them. */
function serveAsTheyAre({ profile, lengthScale = 1 }: Stationary, inputs: Block): boolean {
  if (inputs.columns <= FEW_DIMENSIONS || profile === 'periodic' || typeof lengthScale !== 'number') return false;
  const first = rowOf(inputs, 0);
  const [norm] = squaredNorms(rowsOf(inputs, 0, 1));
  let spread = 0;
  for (let i = 1; i < Math.min(inputs.rows, PROBES); i++) spread += squaredDistance(first, rowOf(inputs, i));
  return norm < spread && Math.abs(Math.log10(lengthScale)) < 50;
}

/** Whether it has not died away at the distance whose square overflows. */
function hasLongReach(shape: Stationary): boolean {
  return shape.profile === 'rationalQuadratic' && shape.alpha < 0.1;
}

function fill(prepared: Points, rows: Span, columns: Span, onDiagonal: boolean): Block[] {
  const { description, inputs, scale, norms } = prepared;
  const left = rowsOf(inputs[rows.set], rows.first, rows.count);
  const right = rowsOf(inputs[columns.set], columns.first, columns.count);
  const size = left.columns;
  const scratch = selectBlock(rows.count, columns.count, onDiagonal, size <= FEW_DIMENSIONS ? size : 1);
  const { values, ofRows, ofColumns } = scratch;
  if (size <= FEW_DIMENSIONS) {
    copyBlock(left, block(rows.count, size, ofRows));
    transpose(right, { data: ofColumns, rows: size, columns: columns.count, stride: values.stride });
    simd.functions.directSquares(ofRows.byteOffset, ofColumns.byteOffset, size);
  } else {
    innerProducts(inputs, rows, columns, onDiagonal, -2 * scale, values);
    simd.functions.addNorms(...loadTerms(scratch, norms, rows, columns), NEAR);
    for (let i = ofRows.indexOf(-1); i >= 0; i = ofRows.indexOf(-1, i + 1)) {
      const row = rowOf(values, i).subarray(0, onDiagonal ? i : undefined);
      for (let j = row.indexOf(-1); j >= 0; j = row.indexOf(-1, j + 1))
        row[j] = scale * squaredDistance(rowOf(left, i), rowOf(right, j));
    }
  }
  applyProfile(values, onDiagonal, description);
  return [values];
}

export const stationaryType: KernelType<Stationary, Points> = {
  prepare(description, sets: Examples[]) {
    const given = sets.map(blockOf);
    const centre = serveAsTheyAre(description, given[0]) ? undefined : centreOf(given[0]);
    const inputs = centre ? given.map((set) => scaled(description, set, centre)) : sets.map(sharedRows);
    if (hasLongReach(description) && inputs.some(({ data }) => largestSize(data) > LARGEST_SQUARABLE))
      throw new RangeError('rationalQuadratic: the distances are too large to square. Scale the inputs down.');
    const scale = centre ? 1 : ((description.lengthScale as number | undefined) ?? 1) ** -2;
    return {
      type: 'stationary',
      description,
      inputs,
      scale,
      norms:
        inputs[0].columns > FEW_DIMENSIONS ? inputs.map((set) => squaredNorms(set).map((norm) => scale * norm)) : [],
      diagonals: given.map((set) => [tabulate(set.rows, () => description.variance)]),
      nanosecondsPerEntry: 3 + productCost(inputs[0]),
    };
  },
  fill,
};

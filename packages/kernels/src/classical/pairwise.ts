// Kernels that are evaluated one pair at a time.
import { block, type Block, blockOf, checkpoint, describe, type NDArray, rowOf, tabulate } from '@bochner/numerics';
import type { KernelType, Prepared, Span } from '../engine/blocks.js';
import { sharedRows } from '../engine/inner-products.js';
import { loadTerms, selectBlock, simd } from './scratch.js';

/** A kernel's value at two flattened examples. */
export type KernelFunction = (a: Float64Array, b: Float64Array) => number;

export type Pairwise = { type: 'pairwise' } & (
  | { rule: 'brownian'; variance: number }
  | { rule: 'custom'; at: KernelFunction }
  | { rule: 'precomputed'; matrix: NDArray }
);

interface Points extends Prepared {
  description: Pairwise;
  inputs: Block[];
}

function customEntry(at: KernelFunction, a: Float64Array, b: Float64Array, i: number, j: number): number {
  const value = at(a, b);
  if (Number.isFinite(value)) return value;
  throw new RangeError(
    `customKernel: the function must give a finite number, but gives ${describe(value)} for the examples ${i} and ${j}.`,
  );
}

function fillCustom(at: KernelFunction, inputs: Block[], rows: Span, columns: Span, onDiagonal: boolean): Block {
  // The function may itself call a kernel, so this block cannot be the shared scratch.
  const values = block(rows.count, columns.count, new Float64Array(rows.count * columns.count));
  const others = Array.from({ length: columns.count }, (_, j) => rowOf(inputs[columns.set], columns.first + j));
  for (let i = 0; i < rows.count; i++) {
    checkpoint();
    const own = rowOf(inputs[rows.set], rows.first + i);
    for (let j = 0; j < (onDiagonal ? i : columns.count); j++)
      values.data[i * columns.count + j] = customEntry(at, own, others[j], rows.first + i, columns.first + j);
  }
  return values;
}

function lookUp(matrix: Block, rows: Float64Array, columns: Float64Array, { data, stride }: Block): void {
  const places = new Int32Array(columns);
  for (let i = 0; i < rows.length; i++) {
    const entries = rowOf(matrix, rows[i]);
    for (let j = 0, at = i * stride; j < places.length; j++) data[at++] = entries[places[j]];
  }
}

function diagonalEntry(description: Pairwise, inputs: Block, i: number): number {
  if (description.rule === 'custom') {
    const variance = customEntry(description.at, rowOf(inputs, i), rowOf(inputs, i), i, i);
    if (variance >= 0) return variance;
    throw new RangeError(
      `customKernel: a kernel must be positive semi-definite, but gives ${variance} for the example ${i} with itself.`,
    );
  }
  if (description.rule === 'brownian') return description.variance * Math.abs(inputs.data[i]);
  return description.matrix.data[inputs.data[i] * (description.matrix.shape[1] + 1)];
}

function requireSuitable(description: Pairwise, { data, columns }: Block): void {
  if (description.rule === 'custom') return;
  if (columns > 1) throw new RangeError(`${description.rule}: each example must be one number, got ${columns}.`);
  const bad =
    description.rule === 'precomputed'
      ? data.find((index) => !Number.isInteger(index) || index < 0 || index >= description.matrix.shape[0])
      : undefined;
  if (bad !== undefined)
    throw new RangeError(`precomputed: each example must be the index of a row of the matrix, got ${bad}.`);
}

export const pairwiseType: KernelType<Pairwise, Points> = {
  prepare(description, sets) {
    // A function of the user's gets copies, so that it cannot change their inputs.
    const inputs = sets
      .map(sharedRows)
      .map((set) => (description.rule === 'custom' ? { ...set, data: set.data.slice() } : set));
    inputs.forEach((set) => requireSuitable(description, set));
    const diagonals = inputs.map((set) => [tabulate(set.rows, (i) => diagonalEntry(description, set, i))]);
    return {
      type: 'pairwise',
      description,
      inputs,
      diagonals,
      nanosecondsPerEntry: description.rule === 'custom' ? 300 : 2,
      onCallingThread: description.rule !== 'brownian',
    };
  },
  fill({ description, inputs }, rows, columns, onDiagonal) {
    if (description.rule === 'custom') return [fillCustom(description.at, inputs, rows, columns, onDiagonal)];
    const scratch = selectBlock(rows.count, columns.count, onDiagonal);
    const { values, ofRows, ofColumns } = scratch;
    const addresses = loadTerms(
      scratch,
      inputs.map(({ data }) => data),
      rows,
      columns,
    );
    if (description.rule === 'brownian') simd.functions.brownian(...addresses, description.variance);
    else lookUp(blockOf(description.matrix), ofRows, ofColumns.subarray(0, columns.count), values);
    return [values];
  },
};

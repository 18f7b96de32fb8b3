// Kernels that are evaluated one pair at a time.
import { block, type Block, checkpoint, describe, type NDArray, rowOf, tabulate } from '@bochner/numerics';
import type { KernelType, Prepared } from '../engine/blocks.js';
import { sharedRows } from '../engine/inner-products.js';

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

/** The kernel between row i of `left` and row j of `right`. */
function entry(description: Pairwise, left: Block, i: number, right: Block, j: number): number {
  if (description.rule === 'custom') {
    const value = description.at(rowOf(left, i), rowOf(right, j));
    if (Number.isFinite(value)) return value;
    throw new RangeError(
      `customKernel: the function must give a finite number, but gives ${describe(value)} for the examples ${i} and ${j}.`,
    );
  }
  const [s, t] = [left.data[i], right.data[j]];
  if (description.rule === 'precomputed') return description.matrix.data[s * description.matrix.shape[1] + t];
  return s * t > 0 ? description.variance * Math.min(Math.abs(s), Math.abs(t)) : 0;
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
    const diagonals = inputs.map((set) => [tabulate(set.rows, (i) => entry(description, set, i, set, i))]);
    return {
      type: 'pairwise',
      description,
      inputs,
      diagonals,
      nanosecondsPerEntry: description.rule === 'custom' ? 300 : 5,
      onCallingThread: description.rule !== 'brownian',
    };
  },
  fill({ description, inputs }, rows, columns, onDiagonal) {
    const values = block(rows.count, columns.count, new Float64Array(rows.count * columns.count));
    for (let i = 0; i < rows.count; i++) {
      checkpoint();
      for (let j = 0; j < (onDiagonal ? i : columns.count); j++) {
        values.data[i * columns.count + j] = entry(
          description,
          inputs[rows.set],
          rows.first + i,
          inputs[columns.set],
          columns.first + j,
        );
      }
    }
    return [values];
  },
};

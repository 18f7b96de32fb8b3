// Forward and backward passes through dense layers. The buffers are made once, and reused by every step.
import { type Activation, applyActivation } from '@bochner/kernels';
import { allocate, block, type Block, checkpoint, multiply, rowsOf } from '@bochner/numerics';
import type { GradientFactors } from './finite-network.js';

/** A dense layer with the activation after it: φ(weightScale · h W + biasScale · b + offset). */
export interface Stage {
  weights: Block;
  bias: Float64Array;
  weightScale: number;
  biasScale: number;
  /** A fixed term for each example. */
  offset?: Block;
  activation?: Activation;
}

/** What a forward pass leaves at one stage. */
export interface Trace {
  input: Block;
  output: Block;
  slopes: Float64Array;
}

const ENTRIES_PER_CHECKPOINT = 1 << 16;

/** Products with a column of ones add a bias to each row, and sum the rows, faster than a loop. */
const onesOf = (rows: number): Block => block(rows, 1, new Float64Array(rows).fill(1));

export function createTraces(stages: readonly Stage[], inputs: Block): Trace[] {
  let previous = inputs;
  return stages.map(({ weights, activation }) => {
    const input = previous;
    previous = block(inputs.rows, weights.columns);
    return { input, output: previous, slopes: allocate(activation ? previous.data.length : 0) };
  });
}

/** Fills the traces, and returns the network's outputs. */
export function forward(stages: readonly Stage[], traces: readonly Trace[]): Block {
  stages.forEach(({ weights, bias, weightScale, biasScale, offset, activation }, index) => {
    const { input, output, slopes } = traces[index];
    if (offset) output.data.set(offset.data);
    multiply(input, weights, { into: output, scale: weightScale, keep: offset ? 1 : 0 });
    multiply(onesOf(output.rows), block(1, bias.length, bias), { into: output, scale: biasScale, keep: 1 });
    for (let start = 0; start < slopes.length; start += ENTRIES_PER_CHECKPOINT) {
      checkpoint();
      applyActivation(activation!, output.data.subarray(start, start + ENTRIES_PER_CHECKPOINT), slopes.subarray(start));
    }
  });
  return traces[traces.length - 1].output;
}

/** Room for the derivatives in each stage's pre-activations. */
export function createDeltas(stages: readonly Stage[], rows: number): Block[] {
  return stages.map(({ weights }) => block(rows, weights.columns));
}

function multiplyRows({ data, rows, columns }: Block, slopes: Float64Array, perExample: number): void {
  for (let row = 0; row < rows; row++) {
    const to = row * columns;
    const from = ((row / perExample) | 0) * columns;
    for (let unit = 0; unit < columns; unit++) data[to + unit] *= slopes[from + unit];
  }
}

/**
 * Takes derivatives in the outputs, given as the last of `deltas`, back to every stage's pre-activations.
 * Each of the first examples has `perExample` rows.
 */
export function backward(
  stages: readonly Stage[],
  traces: readonly Trace[],
  deltas: readonly Block[],
  perExample = 1,
): void {
  for (let index = stages.length - 1; index >= 0; index--) {
    const { weights, weightScale, activation } = stages[index];
    if (activation) multiplyRows(deltas[index], traces[index].slopes, perExample);
    if (index > 0) multiply(deltas[index], weights, { into: deltas[index - 1], scale: weightScale, transposeB: true });
  }
}

/** into ← keep · into + scale · the gradient that the factors make, summed over the rows of `delta`. */
export function addOuterProducts(
  { input, delta, weightScale, biasScale }: Omit<GradientFactors, 'layer'>,
  into: Float64Array[],
  scale: number,
  keep: number,
): void {
  if (input) {
    multiply(rowsOf(input, 0, delta.rows), delta, {
      into: block(input.columns, delta.columns, into[0]),
      scale: scale * weightScale,
      keep,
      transposeA: true,
    });
  }
  const bias = block(1, delta.columns, into[input ? 1 : 0]);
  multiply(onesOf(delta.rows), delta, { into: bias, scale: scale * biasScale, keep, transposeA: true });
}

// Forward and backward passes through dense layers. The buffers are made once, and reused by every step. Each thread
// takes some of a layer's units through all that a pass does to them, while their weights are in its cache.
import { activationOf } from '@bochner/kernels';
import {
  allocateShared,
  type Block,
  block,
  multiply,
  place,
  rangeOfTile,
  repeatedTiles,
  rowsOf,
  share,
  sharedBlock,
  subBlock,
  type Task,
} from '@bochner/numerics';
import { activate, multiplyRows } from './entrywise.js';
import type { GradientFactors } from './finite-network.js';

/** A dense layer with the activation after it: φ(weightScale · h W + biasScale · b + offset). */
export interface Stage {
  weights: Block;
  bias: Float64Array;
  weightScale: number;
  biasScale: number;
  /** A fixed term for each example. */
  offset?: Block;
  activation?: Parameters<typeof activationOf>[0];
}

/** What a forward pass leaves at one stage. */
export interface Trace {
  input: Block;
  output: Block;
  slopes: Float64Array;
}

/** Where a backward pass adds the gradient: into ← keep · into + scale · gradient. */
export interface Update {
  /** The weights and the bias of each stage in turn. */
  into: Float64Array[];
  /** `scale` and `keep`, which may change between passes. */
  factors: Float64Array;
}

const LABEL = 'Network';
const NS_PER_MULTIPLICATION = 0.03;
const NS_PER_ACTIVATION = 4;

let ones = new Float64Array(0);

/** Products with a column of ones add a bias to each row, and sum the rows, faster than a loop. */
function onesOf(rows: number): Block {
  if (ones.length < rows) ones = new Float64Array(rows).fill(1);
  return block(rows, 1, ones);
}

export function createTraces(stages: readonly Stage[], inputs: Block): Trace[] {
  let previous = { ...inputs, data: share(inputs.data) };
  return stages.map(({ weights, activation }) => {
    const input = previous;
    previous = sharedBlock(inputs.rows, weights.columns);
    return { input, output: previous, slopes: allocateShared(activation ? previous.data.length : 0) };
  });
}

export const forwardTask: Task<Stage & Trace & { tiles: number }> = {
  module: import.meta.url,
  name: 'forwardTask',
  run({ weights, bias, weightScale, biasScale, offset, activation, input, output, slopes, tiles }, tile) {
    const [first, count] = rangeOfTile(weights.columns, tiles, tile);
    const own = (whole: Block): Block => subBlock(whole, 0, first, Infinity, count);
    const into = own(output);
    if (offset) place(own(offset), into);
    multiply(input, own(weights), { into, scale: weightScale, keep: offset ? 1 : 0 });
    multiply(onesOf(into.rows), block(1, count, bias.subarray(first)), { into, scale: biasScale, keep: 1 });
    if (activation) activate(activationOf(activation), into, own({ ...output, data: slopes }));
  },
};

/** A function that fills the traces, and returns the network's outputs. */
export function forwardPass(stages: readonly Stage[], traces: readonly Trace[]): () => Block {
  const steps = stages.map((stage, index) => {
    const { weights, bias, activation } = stage;
    const work = traces[index].output.data.length * (weights.rows * NS_PER_MULTIPLICATION + NS_PER_ACTIVATION);
    return repeatedTiles(
      forwardTask,
      { ...stage, ...traces[index] },
      {
        label: LABEL,
        length: weights.columns,
        // A user's own function stays on the calling thread.
        nanoseconds: activation?.family === 'custom' ? 0 : work,
        changing: [weights.data, bias],
      },
    );
  });
  return () => {
    for (const step of steps) step();
    return traces[traces.length - 1].output;
  };
}

/** Room for the derivatives in each stage's pre-activations. */
export function createDeltas(stages: readonly Stage[], rows: number): Block[] {
  return stages.map(({ weights }) => sharedBlock(rows, weights.columns));
}

/** into ← keep · into + scale · inputᵀ delta, over the rows of `delta`. Without an input it sums those rows. */
function addOuterProduct(input: Block | undefined, delta: Block, into: Block, scale: number, keep: number): void {
  multiply(input ? rowsOf(input, 0, delta.rows) : onesOf(delta.rows), delta, { into, scale, keep, transposeA: true });
}

interface BackwardStep extends Pick<Stage, 'weights' | 'weightScale' | 'biasScale'> {
  input: Block;
  delta: Block;
  /** Of the stage before, if there is one. */
  before?: { delta: Block; slopes: Float64Array };
  perExample: number;
  update?: Update;
  tiles: number;
}

export const backwardTask: Task<BackwardStep> = {
  module: import.meta.url,
  name: 'backwardTask',
  run({ weights, weightScale, biasScale, input, delta, before, perExample, update, tiles }, tile) {
    const [first, count] = rangeOfTile(weights.rows, tiles, tile);
    if (before) {
      const into = subBlock(before.delta, 0, first, Infinity, count);
      multiply(delta, rowsOf(weights, first, count), { into, scale: weightScale, transposeB: true });
      if (before.slopes.length > 0) multiplyRows(into, before.slopes.subarray(first), perExample);
    }
    if (!update) return;
    const [[ofWeights, ofBias], [scale, keep]] = [update.into, update.factors];
    const ownWeights = rowsOf({ ...weights, data: ofWeights }, first, count);
    addOuterProduct(subBlock(input, 0, first, Infinity, count), delta, ownWeights, scale * weightScale, keep);
    if (tile === 0) addOuterProduct(undefined, delta, block(1, delta.columns, ofBias), scale * biasScale, keep);
  },
};

/**
 * A function that takes derivatives in the outputs, given as the last of `deltas`, back to every stage's pre-activations.
 * Each of the first examples has `perExample` rows.
 */
export function backwardPass(
  stages: readonly Stage[],
  traces: readonly Trace[],
  deltas: readonly Block[],
  { perExample = 1, update }: { perExample?: number; update?: Update },
): () => void {
  const steps = stages.map(({ weights, weightScale, biasScale }, index) => {
    const before = index > 0 ? { delta: deltas[index - 1], slopes: traces[index - 1].slopes } : undefined;
    const own = update && { ...update, into: update.into.slice(2 * index, 2 * index + 2) };
    const products = Number(index > 0) + Number(update !== undefined);
    return repeatedTiles<Omit<BackwardStep, 'tiles'>>(
      backwardTask,
      {
        weights,
        weightScale,
        biasScale,
        input: traces[index].input,
        delta: deltas[index],
        before,
        perExample,
        update: own,
      },
      {
        label: LABEL,
        length: weights.rows,
        nanoseconds:
          deltas[index].rows * weights.rows * (products * weights.columns * NS_PER_MULTIPLICATION + Number(index > 0)),
        changing: [weights.data, ...(own ? [...own.into, own.factors] : [])],
      },
    );
  });
  const last = stages.length - 1;
  return () => {
    if (stages[last].activation) multiplyRows(deltas[last], traces[last].slopes, perExample);
    for (let index = last; index >= 0; index--) steps[index]();
  };
}

/** into ← keep · into + scale · the gradient that the factors make, summed over the rows of `delta`. */
export function addOuterProducts(
  { input, delta, weightScale, biasScale }: Omit<GradientFactors, 'layer'>,
  into: Float64Array[],
  scale: number,
  keep: number,
): void {
  if (input) addOuterProduct(input, delta, block(input.columns, delta.columns, into[0]), scale * weightScale, keep);
  addOuterProduct(undefined, delta, block(1, delta.columns, into[input ? 1 : 0]), scale * biasScale, keep);
}

// Forward and backward passes through dense layers. The buffers are made once, and reused by every step.
import { activationOf } from '@bochner/kernels';
import {
  allocateShared,
  type Block,
  block,
  multiply,
  place,
  rowsOf,
  share,
  sharedBlock,
  subBlock,
  type Task,
} from '@bochner/numerics';
import { type Division, forEachPart, isBetterByRows, type Range, repeatedSteps, type Step } from './division.js';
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

const NS_PER_MULTIPLICATION = 0.03;
const NS_PER_ACTIVATION = 4;

let ones = new Float64Array(0);

/** Products with a column of ones add a bias to each row, and sum the rows, faster than a loop. */
function onesOf(rows: number): Block {
  if (ones.length < rows) ones = new Float64Array(rows).fill(1);
  return block(rows, 1, ones);
}

/** Each row of into ← scale · row + keep · itself. */
export function spreadRow(into: Block, row: Float64Array, scale: number, keep: number): void {
  multiply(onesOf(into.rows), block(1, into.columns, row), { into, scale, keep });
}

/** Only a backward pass needs the slopes. */
export function createTraces(stages: readonly Stage[], inputs: Block, hasSlopes: boolean): Trace[] {
  let previous = { ...inputs, data: share(inputs.data) };
  return stages.map(({ weights, activation }) => {
    const input = previous;
    previous = sharedBlock(inputs.rows, weights.columns);
    return { input, output: previous, slopes: allocateShared(activation && hasSlopes ? previous.data.length : 0) };
  });
}

type ForwardStep = Stage & Trace & Step;

function forwardPart(step: ForwardStep, [top, rows]: Range, [first, count]: Range): void {
  const { weights, bias, weightScale, biasScale, offset, activation, input, output, slopes } = step;
  const own = (whole: Block): Block => subBlock(whole, top, first, rows, count);
  const into = own(output);
  if (offset) place(own(offset), into);
  spreadRow(into, bias.subarray(first), biasScale, offset ? 1 : 0);
  multiply(rowsOf(input, top, rows), rowsOf(weights, first, count, true), { into, scale: weightScale, keep: 1 });
  if (activation)
    activate(activationOf(activation), into, slopes.length > 0 ? own({ ...output, data: slopes }) : undefined);
}

export const forwardTask: Task<Division<ForwardStep>> = {
  module: import.meta.url,
  name: 'forwardTask',
  run: (division, tile) => forEachPart(division, tile, forwardPart),
};

/** A function that fills the traces, and returns the network's outputs. */
export function forwardPass(stages: readonly Stage[], traces: readonly Trace[]): () => Block {
  const { output } = traces[traces.length - 1];
  const steps = stages.map((stage, index): ForwardStep => {
    const { weights, bias, activation } = stage;
    const work = output.rows * weights.columns * (weights.rows * NS_PER_MULTIPLICATION + NS_PER_ACTIVATION);
    return {
      ...stage,
      ...traces[index],
      units: weights.columns,
      // A user's own function stays on the calling thread.
      nanoseconds: activation?.family === 'custom' ? 0 : work,
      changing: [weights.data, bias],
    };
  });
  const run = repeatedSteps(forwardTask, steps, output.rows, isBetterByRows(output.rows, steps));
  return () => {
    run();
    return output;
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

interface BackwardStep extends Step, Pick<Stage, 'weights' | 'weightScale' | 'biasScale'> {
  input: Block;
  delta: Block;
  /** Of the stage before, if its deltas are wanted. */
  before?: { delta: Block; slopes: Float64Array };
  perExample: number;
  update?: Update;
}

function backwardPart(step: BackwardStep, [top, rows]: Range, [first, count]: Range): void {
  const { weights, weightScale, biasScale, input, delta, before, perExample, update } = step;
  if (before) {
    const into = subBlock(before.delta, top, first, rows, count);
    multiply(rowsOf(delta, top, rows), rowsOf(weights, first, count), { into, scale: weightScale, transposeB: true });
    if (before.slopes.length > 0) multiplyRows(into, before.slopes.subarray(first), perExample, top);
  }
  if (!update) return;
  const [[ofWeights, ofBias], [scale, keep]] = [update.into, update.factors];
  const ownWeights = rowsOf({ ...weights, data: ofWeights }, first, count);
  addOuterProduct(subBlock(input, 0, first, Infinity, count), delta, ownWeights, scale * weightScale, keep);
  if (first === 0) addOuterProduct(undefined, delta, block(1, delta.columns, ofBias), scale * biasScale, keep);
}

export const backwardTask: Task<Division<BackwardStep>> = {
  module: import.meta.url,
  name: 'backwardTask',
  run: (division, tile) => forEachPart(division, tile, backwardPart),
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
  const { rows } = deltas[0];
  const stepsOf = (wantsDeltas: boolean, wanted?: Update): BackwardStep[] =>
    stages
      .map(({ weights, weightScale, biasScale }, index): BackwardStep => {
        const before =
          wantsDeltas && index > 0 ? { delta: deltas[index - 1], slopes: traces[index - 1].slopes } : undefined;
        const own = wanted && { ...wanted, into: wanted.into.slice(2 * index, 2 * index + 2) };
        const perProduct = weights.columns * NS_PER_MULTIPLICATION;
        return {
          weights,
          weightScale,
          biasScale,
          input: traces[index].input,
          delta: deltas[index],
          before,
          perExample,
          update: own,
          units: weights.rows,
          nanoseconds: rows * weights.rows * ((before ? perProduct + 1 : 0) + (own ? perProduct : 0)),
          changing: [weights.data, ...(own ? [...own.into, own.factors] : [])],
        };
      })
      .filter((step) => step.before || step.update)
      .reverse();
  const deltaSteps = stepsOf(true);
  // An update sums over all the rows, so it is always divided by units.
  const runs = isBetterByRows(rows, deltaSteps)
    ? [
        repeatedSteps(backwardTask, deltaSteps, rows, true),
        repeatedSteps(backwardTask, stepsOf(false, update), rows, false),
      ]
    : [repeatedSteps(backwardTask, stepsOf(true, update), rows, false)];
  const last = stages.length - 1;
  return () => {
    if (stages[last].activation) multiplyRows(deltas[last], traces[last].slopes, perExample);
    for (const run of runs) run();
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

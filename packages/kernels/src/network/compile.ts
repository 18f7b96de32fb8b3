// From layers to the steps that transform covariances, keeping at each point only what later layers need.
import { sizeOf } from '@bochner/numerics';
import { type Layer, LAYER_TYPES } from '../layers/index.js';
import { positionsOf, type Signal, type Step } from '../layers/layer.js';
import type { SlideStep } from '../layers/windows.js';
import { checkNetwork, inputSignal, signalsThrough } from './check.js';

export interface SumStep extends Step {
  branches: Step[][];
}

export interface Program {
  steps: Step[];
  /** Of one input. Without positions, many pairs of inputs go through the steps together; with them, one pair at a time. */
  positions: number;
  channels: number;
  hasSpace: boolean;
  /** Whether it starts with the covariances between all positions, or of each position with itself alone. */
  isFull: boolean;
  /** How deeply sums are nested. */
  depth: number;
  /** The longest table of taps. */
  tableLength: number;
  /** Entries times steps for one pair. */
  work: number;
}

/** For each layer and for the end, whether the covariances between positions are needed there. */
function needsOf(layers: readonly Layer[], atEnd: boolean): boolean[] {
  const needs = [atEnd];
  for (const layer of layers.toReversed()) {
    const after = needs[needs.length - 1];
    needs.push(
      layer.type === 'sum'
        ? layer.branches.some((branch) => needsOf(branch, after)[0])
        : (LAYER_TYPES[layer.type].needsFull ?? after),
    );
  }
  return needs.reverse();
}

export function compile(all: readonly Layer[], exampleShape: readonly number[]): Program {
  // Flattening the input itself is only a change of shape.
  const isFlattened = all[0].type === 'flatten';
  checkNetwork(all, exampleShape);
  const [network, shape] = isFlattened ? [all.slice(1), [sizeOf(exampleShape)]] : [all, exampleShape];
  const totals = { slots: 0, depth: 0, tableLength: 0, work: 0 };
  const newSlot = (): number => totals.slots++;

  function stepsOf(
    layers: readonly Layer[],
    input: Signal,
    startsFull: boolean,
    endsFull: boolean,
    depth: number,
  ): Step[] {
    const [signals, needs] = [signalsThrough(layers, input), needsOf(layers, endsFull)];
    const steps: Step[] = [];
    let isFull = startsFull;
    totals.depth = Math.max(totals.depth, depth);
    for (let index = 0; ; index++) {
      const [layer, signal] = [layers[index], signals[index]];
      if (isFull && !needs[index] && signal.space!.length > 0) steps.push({ op: 'diagonal' });
      isFull = needs[index];
      if (!layer) return steps;
      const made =
        layer.type === 'sum'
          ? [
              {
                op: 'sum',
                branches: layer.branches.map((branch) => stepsOf(branch, signal, isFull, needs[index + 1], depth + 1)),
              } as SumStep,
            ]
          : LAYER_TYPES[layer.type].steps(layer as never, {
              input: signal,
              output: signals[index + 1],
              isFull,
              previous: steps.at(-1),
              newSlot,
            });
      if (layer.type === 'sum') isFull = needs[index + 1];
      totals.work += made.length * positionsOf(signal) ** (isFull ? 2 : 1);
      totals.tableLength = Math.max(totals.tableLength, ...made.map((step) => (step as SlideStep).taps?.length ?? 0));
      steps.push(...made);
    }
  }

  const input = inputSignal(shape);
  const [isFull] = needsOf(network, false);
  const steps = stepsOf(network, input, isFull, false, 0);
  return {
    ...totals,
    steps,
    positions: positionsOf(input),
    channels: input.channels!,
    hasSpace: shape.length > 1,
    isFull,
  };
}

/** Every step, those within sums included. */
export function allSteps(steps: readonly Step[]): Step[] {
  return steps.flatMap((step) => (step.op === 'sum' ? (step as SumStep).branches.flatMap(allSteps) : [step]));
}

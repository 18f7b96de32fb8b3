import {
  type ArrayInput,
  block,
  Examples,
  type Label,
  type NDArray,
  pickRows,
  requireFinite,
  stackRows,
  toExamples,
  toNDArray,
  transpose,
} from '@bochner/numerics';
import type { Pass } from '../network/pass.js';
import { defineLayer, requireSpace, type Step } from './layer.js';
import { mixPositions } from './mixing.js';

/** Graphs of one size: the features of their nodes, and their edges. */
export class Graphs extends Examples {
  readonly adjacency: NDArray;

  /** @internal */
  constructor({ data, shape }: NDArray, adjacency: NDArray, labels?: readonly Label[]) {
    super(data, shape, labels);
    this.adjacency = adjacency;
  }

  /** @internal */
  override followedBy(others: Examples): Graphs {
    return new Graphs(super.followedBy(others), stackRows(this.adjacency, edgesOf(others)));
  }

  /** The graphs at these indices. */
  override pick(indices: ArrayLike<number>): Graphs {
    const picked = super.pick(indices);
    return new Graphs(picked, pickRows(this.adjacency, indices), picked.labels);
  }
}

/** Inputs for `aggregate()`: features of shape [graphs, nodes, channels], and edge weights of shape [graphs, from, to]. */
export function graphs(features: ArrayInput, adjacency: ArrayInput): Graphs {
  const [nodes, edges] = [toExamples('graphs: features', features), toNDArray('graphs: adjacency', adjacency)];
  requireFinite('graphs: adjacency', edges);
  if (nodes.shape.length !== 3 || edges.shape.join() !== [nodes.shape[0], nodes.shape[1], nodes.shape[1]].join()) {
    throw new RangeError(
      `graphs: expected the shapes [graphs, nodes, channels] and [graphs, nodes, nodes], got [${nodes.shape.join(', ')}] and [${edges.shape.join(', ')}].`,
    );
  }
  return new Graphs(nodes, edges, nodes.labels);
}

export interface AggregateLayer {
  type: 'aggregate';
}

/** Gives each node the weighted sum of the nodes with an edge to it. The inputs must come from `graphs`. */
export function aggregate(): AggregateLayer {
  return { type: 'aggregate' };
}

export function edgesOf(set: Examples): NDArray {
  if (set instanceof Graphs) return set.adjacency;
  throw new TypeError('aggregate: the inputs have no edges. Pass graphs(features, adjacency).');
}

function incoming(set: Examples, index: number): ReturnType<typeof block> {
  const nodes = set.shape[1];
  return transpose(block(nodes, nodes, edgesOf(set).data.subarray(index * nodes * nodes)));
}

type AggregateStep = Step & { slot: number };

defineLayer(aggregate, {
  output: (_, input) => ({ ...input, space: requireSpace(input, 1) ?? [NaN] }),
  needsFull: true,
  steps: (_, { newSlot }): AggregateStep[] => [{ op: 'aggregate', slot: newSlot() }],
  runners: { aggregate: ({ slot }: AggregateStep, pass: Pass) => mixPositions(pass, pass.matrices(slot, incoming)) },
});

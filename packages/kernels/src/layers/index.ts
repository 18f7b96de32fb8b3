import type { ActivationLayer } from '../activations/activation.js';
import { activationType } from './activation.js';
import * as catalog from './catalog.js';
import { type LayerType, typeMadeBy } from './layer.js';

/** The sum of branches that all take the same input. An empty branch is the identity. */
export interface SumLayer {
  type: 'sum';
  branches: Layer[][];
}

type PlainLayer = ActivationLayer | ReturnType<(typeof catalog)[keyof typeof catalog]>;

/** One layer of a network as plain data, as `dense()`, `relu()`, `residual()` and their kin make it. */
export type Layer = PlainLayer | SumLayer;

export const LAYER_TYPES: Record<string, LayerType<never>> = {
  activation: activationType,
  ...Object.fromEntries(Object.entries(catalog).map(([name, make]) => [name, typeMadeBy(make)])),
};

/** A network as versioned JSON, from which both its kernels and its finite models are made. */
export interface NetworkDescription {
  version: 1;
  layers: readonly Layer[];
}

/** Every layer, those within sums included. */
export function allLayers(layers: readonly Layer[]): Layer[] {
  return layers.flatMap((layer) => (layer.type === 'sum' ? [layer, ...layer.branches.flatMap(allLayers)] : [layer]));
}

import { type ActivationLayer, activationType } from './activation.js';
import { type AggregateLayer, aggregateType } from './aggregate.js';
import { type AttentionLayer, attentionType } from './attention.js';
import { type ConvLayer, convType } from './conv.js';
import { type DenseLayer, denseType } from './dense.js';
import { type DropoutLayer, dropoutType } from './dropout.js';
import { type LayerNormLayer, layerNormType } from './layer-norm.js';
import type { LayerType } from './layer.js';
import {
  type AvgPoolLayer,
  avgPoolType,
  type FlattenLayer,
  flattenType,
  type GlobalAvgPoolLayer,
  globalAvgPoolType,
} from './pooling.js';

/** The sum of branches that all take the same input. An empty branch is the identity. */
export interface SumLayer {
  type: 'sum';
  branches: Layer[][];
}

type PlainLayer =
  | DenseLayer
  | ConvLayer
  | ActivationLayer
  | LayerNormLayer
  | DropoutLayer
  | AvgPoolLayer
  | GlobalAvgPoolLayer
  | FlattenLayer
  | AttentionLayer
  | AggregateLayer;

export type Layer = PlainLayer | SumLayer;

export const LAYER_TYPES: Record<PlainLayer['type'], LayerType<never>> = {
  dense: denseType,
  conv: convType,
  activation: activationType,
  layerNorm: layerNormType,
  dropout: dropoutType,
  avgPool: avgPoolType,
  globalAvgPool: globalAvgPoolType,
  flatten: flattenType,
  selfAttention: attentionType,
  aggregate: aggregateType,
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

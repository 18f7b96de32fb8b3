import { is, readOptions } from '@bochner/numerics';
import { type ActivationName, ACTIVATIONS } from '../activations/index.js';
import type { Layer } from '../layers/layer.js';
import { Network } from './network.js';

export interface MlpOptions {
  /** Default 1. */
  hiddenLayers?: number;
  /** Default 'relu'. */
  activation?: ActivationName;
  /** σ_w. Default 1. A deep ReLU network keeps its variance at √2. */
  weightStd?: number;
  /** σ_b. Default 0. */
  biasStd?: number;
  /** The number of outputs of a finite model. The kernels do not depend on it. Default 1. */
  outputs?: number;
}

/** A fully connected network in the NTK parameterisation: each layer is z = σ_w W h / √n + σ_b b. */
export function mlp(options: MlpOptions = {}): Network {
  const { hiddenLayers, activation, outputs, ...scales } = readOptions('mlp', options, {
    hiddenLayers: is.integer(0, 10000).or(1),
    activation: is.oneOf(Object.keys(ACTIVATIONS) as ActivationName[]).or('relu'),
    weightStd: is.nonNegative.or(1),
    biasStd: is.nonNegative.or(0),
    outputs: is.integer(1).or(1),
  });
  const hidden: Layer[] = [
    { type: 'dense', ...scales },
    { type: 'activation', name: activation },
  ];
  return new Network([
    ...Array.from({ length: hiddenLayers }, () => hidden).flat(),
    { type: 'dense', width: outputs, ...scales },
  ]);
}

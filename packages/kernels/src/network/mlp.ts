import { is, readOptions } from '@bochner/numerics';
import { type ActivationInput, isActivation, toActivationLayer } from '../activations/index.js';
import { dense, WEIGHT_RULES, type WeightOptions } from '../layers/dense.js';
import { type Network, repeat, serial } from './network.js';

/** The options of `mlp`. `width` is that of the hidden layers. */
export interface MlpOptions extends WeightOptions {
  /** Default 1. */
  hiddenLayers?: number;
  /** Default 'relu'. */
  activation?: ActivationInput;
  /** The number of outputs of a finite model. The kernels do not depend on it. Default 1. */
  outputs?: number;
}

/** A fully connected network: each layer is z = σ_w W h / √n + σ_b b. */
export function mlp(options: MlpOptions = {}): Network {
  const rules = {
    ...WEIGHT_RULES,
    hiddenLayers: is.integer(0, 10000).or(1),
    activation: isActivation.or('relu'),
    outputs: is.integer(1).or(1),
  };
  const { hiddenLayers, activation, outputs, ...weights } = readOptions('mlp', options, rules);
  return serial(
    repeat(hiddenLayers, dense(weights), toActivationLayer(activation)),
    dense({ ...weights, width: outputs }),
  );
}

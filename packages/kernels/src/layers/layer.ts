import type { ActivationName } from '../activations/index.js';

/** z = weightStd · W h / √n + biasStd · b, with standard normal W and b. */
export interface DenseLayer {
  type: 'dense';
  /** Left out, the width is chosen by `initialize`. */
  width?: number;
  weightStd: number;
  biasStd: number;
}

export interface ActivationLayer {
  type: 'activation';
  name: ActivationName;
}

export type Layer = DenseLayer | ActivationLayer;

/** A network as versioned JSON, from which both its kernels and its finite models are made. */
export interface NetworkDescription {
  version: 1;
  layers: readonly Layer[];
}

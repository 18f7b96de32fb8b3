export type { Activation } from './activations/activation.js';
export { type ActivationName, ACTIVATIONS } from './activations/index.js';
export { KernelMatrix } from './kernel-matrix.js';
export { Kernel, type KernelDescription } from './kernel.js';
export type { DenseLayer, Layer, NetworkDescription } from './layers/layer.js';
export { mlp, type MlpOptions } from './network/mlp.js';
export { Network } from './network/network.js';

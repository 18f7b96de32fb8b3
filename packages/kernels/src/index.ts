export * from './public.js';

// For finite networks.
export type { Activation } from './activations/activation.js';
export { activationOf } from './activations/index.js';
export { requireKernel } from './kernel.js';
export { applyActivation } from './activations/activation.js';
export { activationRoom } from './activations/values.js';
export { edgesOf } from './layers/aggregate.js';
export type { AttentionLayer } from './layers/attention.js';
export type { DenseLayer, Weights } from './layers/dense.js';
export { allLayers, type SumLayer } from './layers/index.js';
export { outputSize, paddingBefore, type Windowing } from './layers/windows.js';
export { checkNetwork } from './network/check.js';

// For saved results.
export { conditionProcess } from './gp/regression.js';

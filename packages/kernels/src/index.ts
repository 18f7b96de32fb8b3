export * from './public.js';

// For finite networks.
export type { Activation } from './activations/activation.js';
export { activationOf } from './activations/index.js';
export { requireKernel } from './kernel.js';

// Every public layer but the activations. All that is exported here is public, and networks accept it.
export { aggregate } from './aggregate.js';
export { type AttentionOptions, selfAttention } from './attention.js';
export { conv, type ConvOptions } from './conv.js';
export { dense, type WeightOptions } from './dense.js';
export { dropout } from './dropout.js';
export { layerNorm } from './layer-norm.js';
export { avgPool, flatten, globalAvgPool } from './pooling.js';

export * from './datasets.js';
export * from './kernels.js';
export * from './ntk-dynamics.js';
export * from './numerics.js';
export * from './spectral.js';
export * from './views.js';

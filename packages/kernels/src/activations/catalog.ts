// Every public activation. All that is exported here is public, and `mlp` knows it by its name.
export * from './custom.js';
export * from './erf.js';
export * from './exponentials.js';
export * from './gelu.js';
export * from './piecewise-linear.js';
export * from './sign.js';
export * from './tanh.js';

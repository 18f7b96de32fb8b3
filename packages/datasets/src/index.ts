export { mnist, type MnistOptions } from './builtin/mnist.js';
export { co2, sunspots } from './builtin/series.js';
export * from './files/index.js';
export * from './portable.js';

export { mnist, type MnistOptions } from './builtin/mnist.js';
export { sunspots } from './builtin/sunspots.js';
export type { Dataset } from './dataset.js';
export { readSeries, type ReadSeriesOptions } from './files/read-series.js';

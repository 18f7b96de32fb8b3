export { eegAlzheimer, type EegFeature, type EegTable } from './builtin/eeg.js';
export { mnist, type MnistOptions } from './builtin/mnist.js';
export { co2, type CreditedSeries, elNino, sunspots } from './builtin/series.js';
export * from './files/index.js';
export * from './portable.js';

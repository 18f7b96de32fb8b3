export { chart, type ChartOptions } from './chart.js';
export type { Figure } from './figure.js';
export type { FigureOptions, PlotOptions } from './figures/options.js';
export { type Bundle, toBundle } from './output/bundle.js';
export * from './explorers/index.js';
export * from './storage/index.js';
export { plot, type Plottable } from './plot.js';

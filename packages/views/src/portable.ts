// Making figures needs nothing of Node, so this entry also serves a web worker.
export { chart, type ChartOptions } from './chart.js';
export type { Figure } from './figure.js';
export type { FigureOptions, PlotOptions } from './figures/options.js';
export { canPlot, isFigure, plot, type Plottable } from './plot.js';

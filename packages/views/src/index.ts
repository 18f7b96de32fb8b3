export type { Figure } from './figure.js';
export type { PlotOptions } from './figures/options.js';
export { type Bundle, toBundle } from './output/bundle.js';
export { save } from './output/save.js';
export { plot, type Plottable } from './plot.js';
export { describePeaks } from './wording.js';

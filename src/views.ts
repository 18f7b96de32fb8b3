export { chart, type ChartOptions, type Figure, plot, type PlotOptions, type Plottable, save } from '@bochner/views';

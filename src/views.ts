export {
  chart,
  type ChartOptions,
  type Figure,
  load,
  plot,
  type PlotOptions,
  type Plottable,
  save,
} from '@bochner/views';
export { explore, type ExploreNetworkOptions, type Explorer, type ExploreSeriesOptions } from '@bochner/views';

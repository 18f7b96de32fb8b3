export { readSeries, type ReadSeriesOptions } from './read-series.js';

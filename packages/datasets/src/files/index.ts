export { readRecording, type ReadRecordingOptions, type Recording } from './read-recording.js';
export { readSeries, type ReadSeriesOptions } from './read-series.js';
export { readTable, type ReadTableOptions } from './read-table.js';
export type { Annotation } from './table.js';

// The files that are read here were written by files.py.
import { join } from 'node:path';
import { co2, load, mnist, readRecording, readSeries, readTable, save } from 'bochner';
import { LONG, MEDIUM } from '../work.js';

const ROWS = [307, 10_007, 100_003];
const SHEET_ROWS = [101, 1009, 10_007];
const FEATURES = 19;

export default function cases({ folder, points, after }) {
  const reading = (sizes, name, read, options) =>
    after(
      sizes,
      (n) => join(folder, `${n}-${name}`),
      (path) => read(path, options),
    );
  const series = (sizes, name) => reading(sizes, name, readSeries);
  const table = (sizes, name) => reading(sizes, name, readTable, { target: 'kind' });
  const saving = (sizes, name) =>
    after(
      sizes,
      (n) => points(n, FEATURES),
      (matrix) => save(matrix, join(folder, name)),
    );
  const FEWER = [31, 1009, 10_007];

  return {
    'readSeries, CSV': series(LONG, 'seconds.csv'),
    'readSeries, CSV with dates': series(LONG, 'dates.csv'),
    'readSeries, gzipped CSV': series(MEDIUM, 'seconds.csv.gz'),
    'readSeries, JSON': series(MEDIUM, 'dates.json'),
    'readSeries, Parquet': series(LONG, 'dates.parquet'),
    'readSeries, xlsx': series(SHEET_ROWS, 'dates.xlsx'),
    'readSeries, npy': series(LONG, 'values.npy'),
    'readSeries, npz': series(LONG, 'seconds.npz'),
    'readRecording, WAV': reading(LONG, 'stereo.wav', readRecording),
    'readRecording, EDF': reading([3, 307, 3001], 'channels.edf', readRecording),
    'readTable, CSV': table(ROWS, 'table.csv'),
    'readTable, JSON lines': table(FEWER, 'table.jsonl'),
    'readTable, Parquet': table(ROWS, 'table.parquet'),
    'readTable, xlsx': table([31, 307, 3001], 'table.xlsx'),
    'readTable, npy': reading(ROWS, 'table.npy', readTable),
    'readTable, IDX': reading(FEWER, 'images-idx3-ubyte', readTable),
    'readTable, CIFAR': reading([31, 307, 3001], 'batch.bin', readTable),
    co2: after([2284], () => undefined, co2),
    mnist: after(FEWER, (n) => ({ trainSize: n, testSize: 10 }), mnist),
    'save, CSV': saving(FEWER, 'saved.csv'),
    'save, npy': saving(ROWS, 'saved.npy'),
    'save, JSON': saving(FEWER, 'saved.json'),
    load: {
      sizes: FEWER,
      async prepare(n) {
        const path = join(folder, 'loaded.json');
        await save(points(n, FEATURES), path);
        return () => load(path);
      },
    },
  };
}

// What a job will cost, from the time that a sample of it takes here.
import { statfsSync, statSync } from 'node:fs';
import type { Kernel } from '@bochner/kernels';
import { type Examples, sizeOf, tabulate } from '@bochner/numerics';
import { threads } from '@bochner/numerics/node';
import { type Grid, matrixShape, placeOf } from './grid.js';

const SAMPLE_SECONDS = 0.25;
const BLOCK_CORE_SECONDS = 60;
const LARGEST_SIDE = 2048;
// Shared file systems are slow with many files.
const MOST_ACROSS = 200;
const STRIP_ENTRIES = 2 ** 25;
const RUNTIME_BYTES = 3e8;

/** What a kernel job is expected to cost. */
export interface Estimate {
  /** Of one core, for the blocks that are still to do. */
  coreSeconds: number;
  /** The peak of a process that computes blocks. */
  memoryBytes: number;
  /** Still to be written in the job's folder. */
  folderBytes: number;
  /** The size of the matrix. */
  resultBytes: number;
}

/** The time of one core for an entry, from ever larger samples. */
export function coreSecondsPerEntry(kernel: Kernel, sets: Examples[]): number {
  const [x, z = x] = sets;
  const sample = (set: Examples, count: number): Examples =>
    set.pick(tabulate(Math.min(count, set.shape[0]), (index) => index));
  let rate = Infinity;
  for (let side = 2; ; side *= 2) {
    const [rows, columns] = [sample(x, side), sample(z, side)];
    const start = process.cpuUsage();
    kernel.gram(rows, columns);
    const { user, system } = process.cpuUsage(start);
    const seconds = (user + system) / 1e6;
    rate = Math.min(rate, seconds / (rows.shape[0] * columns.shape[0]));
    // The first samples are mostly start-up, and the terms of single examples.
    if (
      (side >= 8 && seconds > SAMPLE_SECONDS * threads()) ||
      side >= Math.min(LARGEST_SIDE, Math.max(x.shape[0], z.shape[0]))
    )
      return rate;
  }
}

export function chooseSide(grid: Pick<Grid, 'shapes'>, rate: number): number {
  const [height, width] = matrixShape(grid);
  const wanted = Math.max(16, Math.sqrt(BLOCK_CORE_SECONDS / rate), Math.max(height, width) / MOST_ACROSS);
  return Math.ceil(Math.min(wanted, LARGEST_SIDE, STRIP_ENTRIES / width, Math.max(height, width)));
}

export function estimate(grid: Grid, missing: readonly number[], rate: number, threadCount: number): Estimate {
  const [height, width] = matrixShape(grid);
  const entries = missing.reduce((total, index) => total + placeOf(grid, index).rows * placeOf(grid, index).columns, 0);
  const exampleSize = sizeOf(grid.shapes[0].slice(1));
  // A convolution keeps a few covariances between all the positions of two images, on each thread.
  const positions = sizeOf(grid.shapes[0].slice(1, -1));
  return {
    coreSeconds: entries * rate,
    memoryBytes:
      RUNTIME_BYTES + 8 * (3 * grid.side ** 2 + 8 * grid.side * exampleSize + 8 * threadCount * positions ** 2),
    folderBytes:
      missing.length === 0 ? 0 : 8 * (entries + grid.shapes.reduce((total, shape) => total + sizeOf(shape), 0)),
    resultBytes: 8 * height * width,
  };
}

export function bytesInWords(bytes: number): string {
  const [size, unit] = bytes >= 1e9 ? [1e9, 'GB'] : bytes >= 1e6 ? [1e6, 'MB'] : [1e3, 'kB'];
  return `${Number((bytes / size).toPrecision(2))} ${unit}`;
}

export function secondsInWords(seconds: number): string {
  if (seconds < 1) return 'under a second';
  const [size, unit] = seconds >= 7200 ? [3600, 'hours'] : seconds >= 120 ? [60, 'minutes'] : [1, 's'];
  return `${Number((seconds / size).toPrecision(2)).toLocaleString('en')} ${unit}`;
}

/** Refuses a job that will not fit. Both places must exist. */
export function requireDisk({ folderBytes, resultBytes }: Estimate, ofJob: string, ofResult: string): void {
  const isOneDisk = statSync(ofJob).dev === statSync(ofResult).dev;
  const needs: [string, number][] = [
    [ofJob, folderBytes],
    [ofResult, resultBytes + (isOneDisk ? folderBytes : 0)],
  ];
  for (const [folder, bytes] of needs) {
    const { bavail, bsize } = statfsSync(folder);
    if (bytes > bavail * bsize)
      throw new Error(
        `The job needs ${bytesInWords(bytes)} on the disk of ${folder}, which has ${bytesInWords(bavail * bsize)} free.`,
      );
  }
}

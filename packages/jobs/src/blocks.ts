// A block's file holds its values, row by row, and then a SHA-256 of them, of the job and of the block's number.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { block, type Block, npyBytes, withProgress } from '@bochner/numerics';
import { removeAbandonedWrites, writeAtomically } from '@bochner/numerics/node';
import { checksumOf, type Job, kernelOf, readInputs } from './folder.js';
import { blockCount, isSymmetric, placeOf } from './grid.js';

const folderOf = ({ folder }: Job): string => join(folder, 'blocks');
const nameOf = (index: number): string => `${index}.block`;
const pathOf = (job: Job, index: number): string => join(folderOf(job), nameOf(index));

function sealOf({ kernel, shapes, checksums, side }: Job, index: number, values: Uint8Array): Buffer {
  return checksumOf(JSON.stringify([kernel, shapes, checksums, side, index]), values);
}

/** Nothing, if the block is missing or damaged. */
export function readBlock(job: Job, index: number): Block | undefined {
  if (!existsSync(pathOf(job, index))) return undefined;
  const { rows, columns } = placeOf(job, index);
  const bytes = readFileSync(pathOf(job, index));
  const values = bytes.subarray(0, 8 * rows * columns);
  if (!sealOf(job, index, values).equals(bytes.subarray(values.length))) return undefined;
  return block(rows, columns, new Float64Array(values.buffer, values.byteOffset, rows * columns));
}

function computeBlock(job: Job, index: number): void {
  const { top, left, rows, columns } = placeOf(job, index);
  const others = isSymmetric(job) && top === left ? undefined : readInputs(job, job.shapes.length - 1, left, columns);
  const values = npyBytes(kernelOf(job).gram(readInputs(job, 0, top, rows), others).data);
  // A block that a power cut damages fails its checksum, so there is no need to wait for the disk.
  writeAtomically(pathOf(job, index), (write) => [values, sealOf(job, index, values)].forEach((part) => write(part)), {
    durable: false,
  });
}

/** Computes these blocks, but for those that another process has written meanwhile. */
export function computeBlocks(job: Job, indices: readonly number[]): void {
  mkdirSync(folderOf(job), { recursive: true });
  withProgress('Kernel blocks', (report) =>
    indices.forEach((index, done) => {
      report(done / indices.length);
      if (!existsSync(pathOf(job, index))) computeBlock(job, index);
    }),
  );
}

/** The blocks that have no file. */
export function absentBlocks(job: Job): number[] {
  const names = new Set(existsSync(folderOf(job)) ? readdirSync(folderOf(job)) : []);
  return Array.from({ length: blockCount(job) }, (_, index) => index).filter((index) => !names.has(nameOf(index)));
}

/** Removes the blocks whose checksums do not hold, and returns how many there were. */
export function removeDamagedBlocks(job: Job): number {
  removeAbandonedWrites(folderOf(job));
  const absent = new Set(absentBlocks(job));
  let damaged = 0;
  withProgress('Checking blocks', (report) => {
    for (let index = 0; index < blockCount(job); index++) {
      report(index / blockCount(job));
      if (absent.has(index) || readBlock(job, index)) continue;
      rmSync(pathOf(job, index), { force: true });
      damaged++;
    }
  });
  return damaged;
}

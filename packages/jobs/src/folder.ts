// A job's folder holds all that a task needs: job.json, the inputs as .npy files, and the blocks.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Graphs, Kernel } from '@bochner/kernels';
import { type Examples, NDArray, npyBytes, npyHeader, sizeOf } from '@bochner/numerics';
import { writeAtomically } from '@bochner/numerics/node';
import { lock } from 'proper-lockfile';
import type { Grid } from './grid.js';
import { readAt, writeNpy } from './npy-file.js';

const FORMAT = 'bochner-kernel-job';
const VERSION = 1;
const MANIFEST = 'job.json';
const INPUT_FILES = ['rows.npy', 'columns.npy'];
const LOCK_RETRIES = { retries: 600, factor: 1, minTimeout: 200 };

/** What is to be computed. */
export interface Subject {
  kernel: Kernel['description'];
  shapes: Grid['shapes'];
  /** The SHA-256 of the values of each set of inputs. */
  checksums: string[];
}

export interface Job extends Subject, Grid {
  folder: string;
}

export function checksumOf(...parts: (Uint8Array | string)[]): Buffer {
  const hash = createHash('sha256');
  // One update takes at most 2 GB.
  for (const part of parts) {
    if (typeof part === 'string') hash.update(part);
    else for (let start = 0; start < part.length; start += 2 ** 30) hash.update(part.subarray(start, start + 2 ** 30));
  }
  return hash.digest();
}

function plainData(_: string, value: unknown): unknown {
  if (typeof value === 'function' || value instanceof NDArray) {
    throw new TypeError(
      'computeKernel: a kernel that holds a function or a matrix of your own cannot be written into a job. Use built-in kernels and activations, or call kernel.gram.',
    );
  }
  return value instanceof Float64Array ? [...value] : value;
}

export function subjectOf(kernel: Kernel, sets: Examples[]): Subject {
  if (sets.some((set) => set instanceof Graphs))
    throw new TypeError('computeKernel: graphs cannot be written into a job. Call kernel.gram.');
  return {
    kernel: JSON.parse(JSON.stringify(kernel.description, plainData)),
    shapes: sets.map(({ shape }) => [...shape]),
    checksums: sets.map(({ data }) => checksumOf(npyBytes(data)).toString('hex')),
  };
}

export function kernelOf({ kernel }: Subject): Kernel {
  return new Kernel('Kernel', kernel);
}

export function openJob(folder: string): Job {
  const path = join(folder, MANIFEST);
  let manifest;
  try {
    manifest = JSON.parse(readFileSync(path, 'utf8'));
  } catch (cause) {
    throw new Error(`${path} cannot be read: ${(cause as Error).message}`, { cause });
  }
  if (manifest?.format !== FORMAT) throw new Error(`${path} is not a kernel job's. Choose another folder.`);
  if (manifest.version > VERSION) throw new Error(`${folder} was made by a later version of Bochner. Update it.`);
  const { kernel, shapes, checksums, side } = manifest;
  if (!Number.isInteger(side) || side < 1)
    throw new Error(`${path} is damaged. Remove the folder, and run this again.`);
  return { folder, kernel, shapes, checksums, side };
}

/** The job in `folder`, if there is one yet. It refuses a folder that is for anything else. */
export function findJob(folder: string, subject: Subject): Job | undefined {
  const found = statSync(folder, { throwIfNoEntry: false });
  if (found?.isFile()) throw new Error(`${folder} is a file. Choose an empty or a new folder for the job.`);
  const names = found ? readdirSync(folder) : [];
  if (!names.includes(MANIFEST)) {
    // The manifest's temporary file is all that a start which was cut short can have left.
    if (names.every((name) => name.startsWith(`${MANIFEST}.`))) return undefined;
    throw new Error(`${folder} holds other files. Choose an empty or a new folder for the job.`);
  }
  const job = openJob(folder);
  const differs = (field: keyof Subject): boolean => !isDeepStrictEqual(job[field], subject[field]);
  const other =
    differs('shapes') || differs('checksums') ? 'other data' : differs('kernel') && 'another network or kernel';
  if (other)
    throw new Error(`${folder} was made from ${other}. Choose another folder for the job, or remove that one.`);
  return job;
}

/** Does brief work that another command on the same folder must not do at the same time. */
export async function exclusively<T>(folder: string, work: () => T | Promise<T>): Promise<T> {
  mkdirSync(dirname(folder), { recursive: true });
  const release = await lock(folder, { realpath: false, retries: LOCK_RETRIES, onCompromised() {} });
  try {
    return await work();
  } finally {
    await release().catch(() => {});
  }
}

/** Starts a job, or joins the one that another command has just started, whose blocks may have another side. */
export function claimJob(folder: string, subject: Subject, side: number): Promise<Job> {
  return exclusively(folder, () => {
    const found = findJob(folder, subject);
    if (found) return found;
    mkdirSync(folder, { recursive: true });
    writeAtomically(join(folder, MANIFEST), JSON.stringify({ format: FORMAT, version: VERSION, ...subject, side }));
    return { folder, ...subject, side };
  });
}

/** `count` examples of a set of inputs, from `first` on. */
export function readInputs({ folder, shapes }: Job, set: number, first: number, count: number): NDArray {
  const shape = [count, ...shapes[set].slice(1)];
  const start = npyHeader(shapes[set]).length + 8 * first * sizeOf(shape.slice(1));
  return new NDArray(readAt(join(folder, INPUT_FILES[set]), start, sizeOf(shape)), shape);
}

/** Writes the inputs afresh, since tasks trust them and a copy that was damaged would go unnoticed. */
export function writeInputs({ folder }: Job, sets: Examples[]): void {
  sets.forEach(({ data, shape }, set) => writeNpy(join(folder, INPUT_FILES[set]), shape, (write) => write(data)));
}

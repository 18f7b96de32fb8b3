import { existsSync, statSync } from 'node:fs';
import { dirname, resolve, sep } from 'node:path';
import { type Kernel, requireKernel } from '@bochner/kernels';
import { type ArrayInput, is, readOptions, toExamples } from '@bochner/numerics';
import { removeAbandonedWrites, threads } from '@bochner/numerics/node';
import { assemble } from './assemble.js';
import { absentBlocks, computeBlocks, removeDamagedBlocks } from './blocks.js';
import {
  bytesInWords,
  chooseSide,
  coreSecondsPerEntry,
  type Estimate,
  estimate,
  requireDisk,
  secondsInWords,
} from './estimate.js';
import { claimJob, findJob, kernelOf, subjectOf, writeInputs } from './folder.js';
import { blockCount, type Grid, matrixShape } from './grid.js';
import { runOnSlurm, SLURM_RULES, type SlurmOptions } from './slurm/submit.js';

/** The options of `computeKernel`. */
export interface ComputeKernelOptions {
  /** The `.npy` file to write. */
  out: string;
  /** The examples of the columns. Default: those of the rows. */
  against?: ArrayInput;
  /** The folder for the blocks. Default: `out` with `.job` for `.npy`. */
  job?: string;
  /** The side of a block in a new job, up to 8,192. Default: about a minute of one core. */
  block?: number;
  /** Only estimates the cost. Default false. */
  dryRun?: boolean;
  /** Runs the blocks as a Slurm job array. Default false. */
  slurm?: boolean | SlurmOptions;
  /** Takes each line about the job's course. Default: `console.log`. */
  log?(line: string): void;
}

/** What `computeKernel` did, or in a dry run would do. */
export interface KernelJobReport {
  /** The full path of the matrix. */
  out: string;
  /** The full path of the job's folder. */
  job: string;
  /** The rows and columns of the matrix. */
  shape: [number, number];
  /** How many blocks the job has. */
  blocks: number;
  /** How many of them were missing or damaged at the start. */
  missing: number;
  /** The cost of those. */
  estimate: Estimate;
}

const MOST_BLOCKS = 1e6;

const RULES = {
  out: is
    .satisfying<string>('the name of a .npy file', (path) => typeof path === 'string' && /\.npy$/i.test(path))
    .needed(),
  against: is.any<ArrayInput>('examples'),
  job: is.satisfying<string>('the name of a folder', (path) => typeof path === 'string' && path !== ''),
  block: is.integer(1, 8192),
  dryRun: is.boolean.or(false),
  slurm: is
    .either(
      is.boolean,
      is.satisfying<SlurmOptions>("Slurm's options", (value) => value instanceof Object),
    )
    .or(false),
  log: is.function<(line: string) => void>(),
};

function summary(
  grid: Grid,
  missing: number,
  { coreSeconds, memoryBytes, folderBytes, resultBytes }: Estimate,
): string {
  const [rows, columns] = matrixShape(grid);
  return [
    `A ${rows} × ${columns} kernel in blocks of side ${grid.side}, with ${missing} of ${blockCount(grid)} to do.`,
    `Time: ${secondsInWords(coreSeconds)} on one core, or ${secondsInWords(coreSeconds / threads())} on the ${threads()} here.`,
    `Memory: ${bytesInWords(memoryBytes)} for a task. Disk: ${bytesInWords(folderBytes)} more for the job, and ${bytesInWords(resultBytes)} for the result.`,
  ].join('\n');
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/**
 * Computes a kernel matrix in blocks on disk, and assembles it as a `.npy` file. Called again, it does only the blocks
 * that are missing or damaged. It refuses a folder that was made from other data or another kernel, and a kernel that
 * holds a function of your own.
 */
export async function computeKernel(
  kernel: Kernel,
  x: ArrayInput,
  options: ComputeKernelOptions,
): Promise<KernelJobReport> {
  const { against, dryRun, log = console.log, ...settings } = readOptions('computeKernel', options, RULES);
  const slurm =
    settings.slurm && readOptions('computeKernel: slurm', settings.slurm === true ? {} : settings.slurm, SLURM_RULES);
  const out = resolve(settings.out);
  if (!statSync(dirname(out), { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`computeKernel: cannot write ${settings.out}: its folder does not exist.`);
  if (statSync(out, { throwIfNoEntry: false })?.isDirectory())
    throw new Error(`computeKernel: cannot write ${settings.out}: it is a folder.`);
  const folder = resolve(settings.job ?? out.replace(/npy$/i, 'job'));
  if (`${out}${sep}`.startsWith(`${folder}${sep}`))
    throw new Error(`computeKernel: the matrix must lie outside the job's folder, ${folder}.`);
  const sets = [toExamples('computeKernel: x', x)];
  if (against !== undefined) sets.push(toExamples('computeKernel: against', against));
  const subject = subjectOf(requireKernel('computeKernel', kernel), sets);
  const found = findJob(folder, subject);
  const rate = coreSecondsPerEntry(kernelOf(subject), sets);
  const grid = found ?? { folder, ...subject, side: settings.block ?? chooseSide(subject, rate) };
  if (blockCount(grid) > MOST_BLOCKS)
    throw new RangeError(
      `computeKernel: that makes ${blockCount(grid)} blocks, and the limit is ${MOST_BLOCKS}. Choose a larger block.`,
    );

  if (!dryRun) [folder, dirname(out)].forEach(removeAbandonedWrites);
  const damaged = found && !dryRun ? removeDamagedBlocks(found) : 0;
  if (damaged > 0) log(`Damaged blocks, which will be computed again: ${damaged}.`);
  const missing = absentBlocks(grid);
  const cost = estimate(grid, missing, rate, slurm ? slurm.cpus : threads());
  log(summary(grid, missing.length, cost));
  if (!dryRun) {
    requireDisk(cost, nearestExisting(folder), dirname(out));
    const job = found ?? (await claimJob(folder, subject, grid.side));
    if (missing.length > 0) writeInputs(job, sets);
    if (slurm) await runOnSlurm(job, slurm, (blocks) => estimate(job, blocks, rate, 1), log);
    else computeBlocks(job, absentBlocks(job));
    assemble(job, out);
    log(`Wrote ${settings.out}.`);
  }
  return {
    out,
    job: folder,
    shape: matrixShape(grid),
    blocks: blockCount(grid),
    missing: missing.length,
    estimate: cost,
  };
}

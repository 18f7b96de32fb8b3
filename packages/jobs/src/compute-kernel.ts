import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { type Kernel, requireKernel } from '@bochner/kernels';
import { type ArrayInput, is, readOptions, toExamples } from '@bochner/numerics';
import { threads } from '@bochner/numerics/node';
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
import { createJob, findJob, kernelOf, subjectOf, writeInputs } from './folder.js';
import { blockCount, type Grid, matrixShape } from './grid.js';
import { runOnSlurm, SLURM_RULES, type SlurmOptions } from './slurm/submit.js';

export interface ComputeKernelOptions {
  /** The `.npy` file to write. */
  out: string;
  /** The examples of the columns. Default: those of the rows. */
  against?: ArrayInput;
  /** The folder for the blocks. Default: `out` with `.job` for `.npy`. */
  job?: string;
  /** The side of a block, in a new job. Default: about a minute of one core. */
  block?: number;
  /** Only estimates the cost. Default false. */
  dryRun?: boolean;
  /** Runs the blocks as a Slurm job array. Default false. */
  slurm?: boolean | SlurmOptions;
  /** Takes each line about the job's course. Default: `console.log`. */
  log?(line: string): void;
}

export interface KernelJobReport {
  out: string;
  job: string;
  shape: [number, number];
  blocks: number;
  /** How many of them were missing or damaged at the start. */
  missing: number;
  estimate: Estimate;
}

const MOST_BLOCKS = 1e6;

const RULES = {
  out: is
    .satisfying<string>('the name of a .npy file', (path) => typeof path === 'string' && /\.npy$/i.test(path))
    .needed(),
  against: is.any<ArrayInput>('examples'),
  job: is.text,
  block: is.integer(1, 8192),
  dryRun: is.boolean.or(false),
  slurm: is.either(is.boolean, is.any<SlurmOptions>("Slurm's options")).or(false),
  log: is.function<(line: string) => void>(),
};

function summary(
  grid: Grid,
  missing: number,
  { coreSeconds, memoryBytes, folderBytes, resultBytes }: Estimate,
): string {
  const [rows, columns] = matrixShape(grid);
  return [
    `A ${rows} × ${columns} kernel in ${blockCount(grid)} blocks of side ${grid.side}, of which ${missing} are to do.`,
    `Time: ${secondsInWords(coreSeconds)} on one core, or ${secondsInWords(coreSeconds / threads())} on the ${threads()} here.`,
    `Memory: ${bytesInWords(memoryBytes)} for a task. Disk: ${bytesInWords(folderBytes)} more for the job, and ${bytesInWords(resultBytes)} for the result.`,
  ].join('\n');
}

function nearestExisting(path: string): string {
  return existsSync(path) ? path : nearestExisting(dirname(path));
}

/**
 * Computes a kernel matrix in blocks on disk, and assembles it as a `.npy` file. Called again, it does only the blocks
 * that are missing or damaged.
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
  const folder = resolve(settings.job ?? out.replace(/npy$/i, 'job'));
  const sets = [toExamples('computeKernel: x', x), ...(against ? [toExamples('computeKernel: against', against)] : [])];
  const subject = subjectOf(requireKernel('computeKernel', kernel), sets);
  const found = findJob(folder, subject);
  const rate = coreSecondsPerEntry(kernelOf(subject), sets);
  const grid = found ?? { folder, ...subject, side: settings.block ?? chooseSide(subject, rate) };
  if (blockCount(grid) > MOST_BLOCKS)
    throw new RangeError(
      `computeKernel: that makes ${blockCount(grid)} blocks, and the limit is ${MOST_BLOCKS}. Choose a larger block.`,
    );

  const damaged = found && !dryRun ? removeDamagedBlocks(found) : 0;
  if (damaged > 0) log(`Damaged blocks, which will be computed again: ${damaged}.`);
  const missing = absentBlocks(grid);
  const cost = estimate(grid, missing, rate);
  log(summary(grid, missing.length, cost));
  if (!dryRun) {
    requireDisk(cost, nearestExisting(folder), dirname(out));
    const job = found ?? createJob(folder, subject, grid.side);
    if (missing.length > 0) writeInputs(job, sets);
    if (slurm) await runOnSlurm(job, slurm, (blocks) => estimate(job, blocks, rate), log);
    else computeBlocks(job, missing);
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

// Slurm schedules. This only submits what is missing, waits, and submits again.
import { randomUUID } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { checkpoint, is, type readOptions } from '@bochner/numerics';
import { writeAtomically } from '@bochner/numerics/node';
import { absentBlocks, removeDamagedBlocks } from '../blocks.js';
import type { Estimate } from '../estimate.js';
import { checksumOf, exclusively, type Job } from '../folder.js';
import { blockCount } from '../grid.js';
import { arrayLimit, submit, tasksInQueue } from './commands.js';

/** How a kernel job is submitted. Slurm's `SBATCH_*` variables set anything else. */
export interface SlurmOptions {
  /** The partition to submit to. Default: the cluster's. */
  partition?: string;
  /** The account to charge. Default: the cluster's. */
  account?: string;
  /** The limit of each task, as sbatch takes it. Default: three times the estimate, and five minutes. */
  time?: string;
  /** Of each task, such as '4G'. Default: twice the estimate. */
  memory?: string;
  /** Cores for each task. Default 1. */
  cpus?: number;
  /** The most tasks in an array. Default: one for five minutes of work, up to 1,000 or the cluster's limit. */
  tasks?: number;
  /** How often to submit again after a round that added no block. Default 2. */
  retries?: number;
}

export const SLURM_RULES = {
  partition: is.text,
  account: is.text,
  time: is.text,
  memory: is.text,
  cpus: is.integer(1, 999).or(1),
  tasks: is.integer(1),
  retries: is.integer(0).or(2),
};

type Settings = ReturnType<typeof readOptions<typeof SLURM_RULES>>;
type Log = (line: string) => void;

const TASK_SECONDS = 300;
const USUAL_MOST_TASKS = 1000;
// Sites ask that the controller is not polled often.
const [FIRST_POLL_MS, SLOWEST_POLL_MS] = [500, 30_000];
const CHECKPOINT_MS = 20;
// Why any task waits. Another reason, such as PartitionTimeLimit, may never pass.
const USUAL_REASONS = ['None', 'Priority', 'Resources'];
const MOST_FAILED_POLLS = 20;
const TASK = fileURLToPath(new URL('task.js', import.meta.url));

const nameOf = ({ folder }: Job): string => `bochner-${checksumOf(realpathSync(folder)).toString('hex').slice(0, 10)}`;
const logsOf = ({ folder }: Job): string => join(folder, 'slurm');

async function submitRound(
  job: Job,
  blocks: number[],
  settings: Settings,
  cost: (blocks: number[]) => Estimate,
  log: Log,
): Promise<string> {
  const { partition, account, time, memory, cpus } = settings;
  const wanted =
    settings.tasks ?? Math.min(USUAL_MOST_TASKS, Math.ceil(cost(blocks).coreSeconds / cpus / TASK_SECONDS));
  const tasks = Math.max(1, Math.min(wanted, blocks.length, await arrayLimit()));
  const shares = Array.from({ length: tasks }, (): number[] => []);
  blocks.forEach((index, place) => shares[place % tasks].push(index));
  const longest = shares.reduce((most, share) => Math.max(most, cost(share).coreSeconds), 0);

  mkdirSync(logsOf(job), { recursive: true });
  const [script, round] = [join(logsOf(job), 'task.sh'), join(logsOf(job), `${randomUUID()}.json`)];
  writeAtomically(script, '#!/bin/sh\nexec "$@"\n');
  writeAtomically(round, JSON.stringify(shares));
  // Slurm expands % in the whole path.
  const output = join(logsOf(job).replaceAll('%', '%%'), '%A_%a.log');
  const flags = {
    'job-name': nameOf(job),
    array: `0-${tasks - 1}`,
    'cpus-per-task': cpus,
    time: time ?? Math.ceil((3 * longest) / cpus / 60 + 5),
    mem: memory ?? `${Math.ceil((2 * cpus * cost(blocks).memoryBytes) / 2 ** 20)}M`,
    partition,
    account,
    chdir: logsOf(job),
    output,
    error: output,
  };
  const id = await submit(flags, [script, process.execPath, TASK, job.folder, round]);
  log(
    `Submitted job ${id}: ${blocks.length} blocks in ${tasks} tasks. They go on if this is stopped; "scancel ${id}" ends them.`,
  );
  return id;
}

async function waitForQueue(job: Job, log: Log): Promise<void> {
  let [shown, failedPolls] = ['', 0];
  for (let wait = FIRST_POLL_MS; ; wait = Math.min(SLOWEST_POLL_MS, 1.2 * wait)) {
    // A busy controller may not answer for minutes.
    const queued = await tasksInQueue(nameOf(job)).catch((error: Error) => {
      if (!shown || ++failedPolls > MOST_FAILED_POLLS) throw error;
    });
    if (queued?.length === 0) return;
    if (queued) {
      const reasons = [...new Set(queued)].filter((reason) => !USUAL_REASONS.includes(reason));
      const line = `${blockCount(job) - absentBlocks(job).length} of ${blockCount(job)} blocks are done; tasks in the queue: ${queued.length}.${reasons.length > 0 ? ` Slurm holds some back: ${reasons.join(', ')}.` : ''}`;
      if (line !== shown) log(line);
      [shown, failedPolls] = [line, 0];
    }
    for (let slept = 0; slept < wait; slept += CHECKPOINT_MS) await pause(CHECKPOINT_MS).then(checkpoint);
  }
}

function lastWords(job: Job, id: string): string {
  const texts = readdirSync(logsOf(job))
    .filter((name) => name.startsWith(`${id}_`))
    .map((name) => readFileSync(join(logsOf(job), name), 'utf8').trim());
  if (texts.length === 0)
    return 'The tasks left no log. The compute nodes must see this folder, Node and Bochner at the same paths.';
  return `A log in ${logsOf(job)} ends:\n${(texts.find(Boolean) ?? '(nothing)').slice(-1500)}`;
}

/** Returns once every block is there and sound. */
export async function runOnSlurm(
  job: Job,
  settings: Settings,
  cost: (blocks: number[]) => Estimate,
  log: Log,
): Promise<void> {
  // An earlier run may have left tasks in the queue.
  await waitForQueue(job, log);
  for (let blocks = absentBlocks(job), fruitless = 0; blocks.length > 0;) {
    // Another command on this folder may have been quicker.
    const id = await exclusively(job.folder, async () =>
      (await tasksInQueue(nameOf(job))).length > 0 ? undefined : submitRound(job, blocks, settings, cost, log),
    );
    await waitForQueue(job, log);
    removeDamagedBlocks(job);
    const left = absentBlocks(job);
    fruitless = left.length < blocks.length ? 0 : fruitless + 1;
    if (id && fruitless > settings.retries)
      throw new Error(`Slurm's tasks keep failing, with ${left.length} blocks to go. ${lastWords(job, id)}`);
    if (left.length > 0) log(`Blocks that are missing or damaged: ${left.length}.`);
    blocks = left;
  }
}

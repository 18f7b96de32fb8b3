// Slurm's own commands. Nothing passes through a shell.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const DEFAULT_ARRAY_SIZE = 1001;

/** The user's settings for squeue would hide our tasks, and their thread count is not that of a task. */
function environment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !/^(SQUEUE_|BOCHNER_THREADS$)/.test(name));
  const { SBATCH_CLUSTERS, SLURM_CLUSTERS } = process.env;
  return { ...Object.fromEntries(kept), SLURM_CLUSTERS: SBATCH_CLUSTERS ?? SLURM_CLUSTERS };
}

async function run(command: string, args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args, { env: environment(), maxBuffer: Infinity })).stdout;
  } catch (cause) {
    const { code, stderr, message } = cause as NodeJS.ErrnoException & { stderr?: string };
    throw new Error(
      code === 'ENOENT'
        ? `There is no ${command} here. Run this on a login node of the cluster.`
        : stderr?.trim() || message,
      { cause },
    );
  }
}

/** The most tasks that one array may have. */
export async function arrayLimit(): Promise<number> {
  const config = await run('scontrol', ['show', 'config']);
  const setting = (name: string): number | undefined => {
    const match = new RegExp(`\\b${name}\\s*=\\s*(\\d+)`).exec(config);
    return match ? Number(match[1]) : undefined;
  };
  const limit = Math.min(setting('MaxArraySize') ?? DEFAULT_ARRAY_SIZE, setting('max_array_tasks') ?? Infinity);
  if (limit === 0) throw new Error('This cluster does not allow job arrays: its MaxArraySize is 0.');
  return limit;
}

/** Submits a script with its arguments, and returns the job's id. */
export async function submit(flags: Record<string, string | number | undefined>, script: string[]): Promise<string> {
  const given = Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}=${value}`]));
  const printed = await run('sbatch', ['--parsable', ...given, ...script]).catch((cause: Error) => {
    // Each task of an array counts as a job against the limits of an account.
    throw /MaxSubmit/.test(cause.message) ? new Error(`${cause.message}\nAsk for fewer tasks.`, { cause }) : cause;
  });
  // A site's plug-ins may print lines of their own.
  const id = /^(\d+)(;.*)?$/m.exec(printed)?.[1];
  if (!id) throw new Error(`sbatch gave no job's number: ${printed.trim()}`);
  return id;
}

/** For each of the user's tasks of this name that is waiting or running, why it waits, or 'None'. */
export async function tasksInQueue(name: string): Promise<string[]> {
  // Older versions lack --me.
  const own = [`--user=${process.getuid?.()}`, `--name=${name}`];
  const lines = await run('squeue', ['--noheader', '--all', '--array', ...own, '--format=task %r']);
  return Array.from(lines.matchAll(/^task (.*)$/gm), ([, reason]) => reason.trim());
}

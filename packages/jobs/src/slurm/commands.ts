// Slurm's own commands. Nothing passes through a shell.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const DEFAULT_ARRAY_SIZE = 1001;

async function run(command: string, args: string[]): Promise<string> {
  try {
    return (await promisify(execFile)(command, args)).stdout;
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
  return (await run('sbatch', ['--parsable', ...given, ...script])).trim().split(';')[0];
}

/** How many of the user's tasks of this name are waiting or running. */
export async function tasksInQueue(name: string): Promise<number> {
  const lines = await run('squeue', ['--noheader', '--me', '--all', '--array', `--name=${name}`, '--format=%i']);
  return lines.split('\n').filter(Boolean).length;
}

import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { dirname, join } from 'node:path';

// How Slurm, PBS, Grid Engine and LSF tell a job how many cores it was given.
const SCHEDULER_SETTINGS = ['SLURM_CPUS_PER_TASK', 'SLURM_CPUS_ON_NODE', 'NCPUS', 'NSLOTS', 'LSB_DJOB_NUMPROC'];
const GROUPS = '/sys/fs/cgroup';

const textOf = (...path: string[]): string => (existsSync(join(...path)) ? readFileSync(join(...path), 'utf8') : '');

/** The cores that a container may keep busy, by the control group at `group` under `root` and those above it. Node 20 does not look. */
export function quotaCores(root: string, group: string): number {
  const [quota, period] = (
    textOf(root, group, 'cpu.max') ||
    `${textOf(root, 'cpu', group, 'cpu.cfs_quota_us')} ${textOf(root, 'cpu', group, 'cpu.cfs_period_us')}`
  )
    .trim()
    .split(/\s+/)
    .map(Number);
  return Math.min(
    quota > 0 ? Math.ceil(quota / period) : Infinity,
    group === '/' ? Infinity : quotaCores(root, dirname(group)),
  );
}

function coresGiven(): number {
  const groups = textOf('/proc/self/cgroup');
  const [, group = '/'] = /^\d+:(?:\w+,)*cpu(?:,\w+)*:(\/.*)$/m.exec(groups) ?? /^0::(\/.*)$/m.exec(groups) ?? [];
  const scheduled = SCHEDULER_SETTINGS.map((name) => Number(process.env[name])).find(
    (count) => Number.isInteger(count) && count > 0,
  );
  return Math.min(availableParallelism(), quotaCores(GROUPS, group), scheduled ?? Infinity);
}

let threadCount: number | undefined;

export function threads(): number {
  if (threadCount !== undefined) return threadCount;
  const setting = process.env.BOCHNER_THREADS;
  if (setting && !/^[1-9]\d{0,2}$/.test(setting)) {
    throw new RangeError(`BOCHNER_THREADS must be a whole number from 1 to 999, got '${setting}'.`);
  }
  threadCount = setting ? Number(setting) : coresGiven();
  return threadCount;
}

let memory: number | undefined;

export function memoryBytes(): number {
  return (memory ??= Math.min(totalmem(), process.constrainedMemory() || Infinity));
}

import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { evaluate, temporaryFolder } from '../../../test/support/processes.js';
import { quotaCores } from '../dist/platform/node/machine.js';

const folder = temporaryFolder();

test.each([
  [{ 'a/b/cpu.max': 'max 100000\n', 'a/cpu.max': '250000 100000\n' }, 3],
  [{ 'cpu.max': '50000 100000\n' }, 1],
  [{ 'cpu/cpu.cfs_quota_us': '200000\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 2],
  [{ 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' }, Infinity],
  [{}, Infinity],
])('the control groups %o allow %d cores', (files, cores) => {
  const root = mkdtempSync(join(folder, 'groups'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  expect(quotaCores(root, '/a/b')).toBe(cores);
});

test("a scheduler's limit holds unless the user sets another", async () => {
  const script = "import { threadCount } from '@bochner/numerics'; console.log(threadCount())";
  expect(await evaluate(script, { env: { SLURM_CPUS_PER_TASK: '1', BOCHNER_THREADS: '' } })).toBe(1);
  expect(await evaluate(script, { env: { SLURM_CPUS_PER_TASK: '1', BOCHNER_THREADS: '3' } })).toBe(3);
});

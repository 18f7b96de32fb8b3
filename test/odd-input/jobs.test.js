import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { mlp, readTable } from 'bochner';
import { computeKernel, loadKernel } from 'bochner/jobs';
import { expect, test } from 'vitest';
import { ENGINE_FAULT, EXAMPLES, rows } from '../support/odd-input.js';
import { temporaryFolder } from '../support/processes.js';

const folder = temporaryFolder();
const { ntk } = mlp();
let count = 0;

async function viaJob(x, options, kernel = ntk) {
  const { out } = await computeKernel(kernel, x, {
    out: join(folder, `${count++}.npy`),
    block: 5,
    log() {},
    ...options,
  });
  return (await readTable(out)).x;
}

test.each(Object.entries(EXAMPLES))('a job on examples that are %s does what gram does', async (_, odd) => {
  for (const [x, against] of [[odd], [rows, odd]]) {
    const [whole, job] = await Promise.allSettled([(async () => ntk.gram(x, against))(), viaJob(x, { against })]);
    expect(job.status).toBe(whole.status);
    if (job.value) expect(job.value.data).toAgreeWith(whole.value.data, 1e-12);
    else expect(job.reason.message.replace('NaN', '')).not.toMatch(ENGINE_FAULT);
  }
});

mkdirSync(join(folder, 'folder.npy'));
writeFileSync(join(folder, 'file'), '');

test.each([
  [{ block: 1e12 }, 'block must be a whole number from 1 to 8192'],
  [{ block: NaN }, 'block must be'],
  [{ out: 'K.csv' }, 'the name of a .npy file'],
  [{ out: join(folder, 'nowhere/K.npy') }, 'its folder does not exist'],
  [{ out: join(folder, 'folder.npy') }, 'it is a folder'],
  [{ job: join(folder, 'file') }, 'is a file'],
  [{ job: folder }, "outside the job's folder"],
  [{ job: '' }, 'the name of a folder'],
  [{ against: 0 }, 'against'],
  [{ slurm: 'yes' }, 'slurm must be'],
  [{ slurm: { cpus: 1e12 } }, 'cpus must be'],
])('the options %o are refused', async (options, message) => {
  await expect(viaJob(rows, options)).rejects.toThrow(message);
});

test('so are a network in place of its kernel, and more than a million blocks', async () => {
  await expect(viaJob(rows, {}, mlp())).rejects.toThrow('computeKernel: ');
  await expect(viaJob(new Float64Array(1500), { block: 1 })).rejects.toThrow('the limit is 1000000');
});

test.each(['', '1,2\n3,4\n5,6\n', '1,NaN\nNaN,1\n', '1,2\n3\n'])('loadKernel refuses %j', async (text) => {
  const path = join(folder, `${count++}.csv`);
  writeFileSync(path, text);
  await expect(loadKernel(path)).rejects.toThrow(/loadKernel|precomputed|readTable|\.csv/);
});

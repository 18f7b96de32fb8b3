import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { conv, dense, globalAvgPool, mlp, ndarray, random, relu, repeat, save, serial } from 'bochner';
import { computeKernel } from 'bochner/jobs';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { bochner, run, temporaryFolder } from '../support/processes.js';

describe.skipIf(!process.env.BOCHNER_TEST_SLURM)('on a real Slurm (npm run test:slurm)', () => {
  const cwd = temporaryFolder();
  const kernel = (flags, env) =>
    bochner(['kernel', 'images.npy', '--model', 'net.json', '--block', '8', ...flags], { cwd, env });

  /** Settings that make every Node on the cluster run `code` first. */
  function inTasks(name, code) {
    writeFileSync(join(cwd, name), `if (process.env.SLURM_JOB_ID) { ${code} }`);
    return { NODE_OPTIONS: `--require ${JSON.stringify(join(cwd, name))}` };
  }

  beforeAll(async () => {
    await save(ndarray(random(1).normals(60 * 192), [60, 8, 8, 3]), join(cwd, 'images.npy'));
    await save(serial(repeat(3, conv(), relu()), globalAvgPool(), dense()), join(cwd, 'net.json'));
  });

  test('the matrix is that of a local run, though a task is killed and a block is corrupted', async () => {
    const stalled = join(cwd, 'stalled');
    const env = inTasks(
      'stall.cjs',
      `const fs = require('node:fs'), { renameSync } = fs, stalled = ${JSON.stringify(stalled)};
      fs.renameSync = (from, to) => {
        if (to.endsWith('/3.block') && !fs.existsSync(stalled)) {
          fs.writeFileSync(stalled, '');
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0);
        }
        renameSync(from, to);
      };`,
    );
    const flags = ['--slurm', '--tasks', '50', '--partition', 'small', '--time', '5', '--memory', '1G'];
    // A user's own setting must not hide the tasks.
    const finished = kernel(['--out', 'far %j $x.npy', ...flags], { ...env, SQUEUE_STATES: 'FAILED' });
    const blocks = join(cwd, 'far %j $x.job/blocks');
    await vi.waitUntil(() => existsSync(stalled), { timeout: 100_000 });
    writeFileSync(join(blocks, '0.block'), readFileSync(join(blocks, '0.block')).fill(7, 8, 16));
    const { stdout: queue } = await run('squeue', ['--noheader', '--array', '--states=R', '--format=%i']);
    expect((await run('scancel', ['--signal=KILL', '--batch', /^\d+_0$/m.exec(queue)[0]])).code).toBe(0);

    const { code, stdout, stderr } = await finished;
    expect([code, stderr]).toEqual([0, '']);
    const rounds = [...stdout.matchAll(/Submitted job \d+: (\d+) blocks in (\d+) tasks/g)].map((round) =>
      round.slice(1).map(Number),
    );
    // The second round is the corrupted block, and the eleven that the killed task had left.
    expect(rounds).toEqual([
      [36, 3],
      [12, 3],
    ]);
    expect(readdirSync(blocks)).toHaveLength(36);
    expect((await kernel(['--out', 'near.npy'])).code).toBe(0);
    expect(readFileSync(join(cwd, 'far %j $x.npy')).equals(readFileSync(join(cwd, 'near.npy')))).toBe(true);
  });

  test("Slurm's refusal reaches the user", async () => {
    const { code, stderr } = await kernel(['--out', 'refused.npy', '--slurm', '--partition', 'nowhere']);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/invalid partition/i)]);
  });

  test('two runs at once submit the work once, and say why Slurm holds it back', async () => {
    const lines = [];
    const options = { out: join(cwd, 'held.npy'), slurm: { time: '2:00:00' }, log: (line) => lines.push(line) };
    const runs = [1, 2].map(() => computeKernel(mlp().ntk, [1, 2, 3], options));
    await vi.waitUntil(() => lines.some((line) => line.includes('PartitionTimeLimit')), { timeout: 100_000 });
    await run('scontrol', ['update', `JobId=${/Submitted job (\d+)/.exec(lines.join())[1]}`, 'TimeLimit=5']);
    await Promise.all(runs);
    expect(lines.filter((line) => line.startsWith('Submitted'))).toHaveLength(1);
  });

  test('tasks that always fail end the run with their log', async () => {
    const env = inTasks('broken.cjs', "console.error('this node is broken'); process.exit(1);");
    const { code, stderr } = await kernel(['--out', 'failed.npy', '--slurm', '--retries', '1'], env);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/keep failing[^]*this node is broken/)]);
    expect(existsSync(join(cwd, 'failed.npy'))).toBe(false);
  });
});

import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { conv, dense, globalAvgPool, ndarray, random, relu, repeat, save, serial } from 'bochner';
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { bochner, run, temporaryFolder } from '../support/processes.js';

describe.skipIf(!process.env.BOCHNER_TEST_SLURM)('on a real Slurm (npm run test:slurm)', () => {
  const cwd = temporaryFolder();
  const kernel = (...flags) =>
    bochner(['kernel', 'images.npy', '--model', 'net.json', '--block', '8', ...flags], { cwd });

  beforeAll(async () => {
    await save(ndarray(random(1).normals(60 * 768), [60, 16, 16, 3]), join(cwd, 'images.npy'));
    await save(serial(repeat(3, conv(), relu()), globalAvgPool(), dense()), join(cwd, 'net.json'));
  });

  test('the matrix is that of a local run, though a task is killed and a block is corrupted', async () => {
    const finished = kernel(
      '--out',
      'far %j $x.npy',
      '--slurm',
      '--tasks',
      '50',
      '--partition',
      'small',
      '--time',
      '5',
      '--memory',
      '1G',
    );
    const blocks = join(cwd, 'far %j $x.job/blocks');
    const first = join(blocks, '0.block');
    await vi.waitUntil(() => existsSync(first), { timeout: 60_000, interval: 5 });
    writeFileSync(first, readFileSync(first).fill(7, 8, 16));
    const { stdout: queue } = await run('squeue', ['--noheader', '--array', '--states=R', '--format=%i']);
    expect((await run('scancel', ['--signal=KILL', '--batch', /^\d+_0$/m.exec(queue)[0]])).code).toBe(0);

    const { code, stdout, stderr } = await finished;
    expect([code, stderr]).toEqual([0, '']);
    const rounds = [...stdout.matchAll(/Submitted job \d+: (\d+) blocks in (\d+) tasks/g)].map((round) =>
      round.slice(1).map(Number),
    );
    expect(rounds).toHaveLength(2);
    expect(rounds[0]).toEqual([36, 3]);
    // The corrupted block, and what the killed task had left of its twelve.
    expect(rounds[1][0]).toSatisfy((count) => count >= 2 && count <= 12);
    expect(readdirSync(blocks).filter((name) => name.endsWith('.block'))).toHaveLength(36);
    expect((await kernel('--out', 'near.npy')).code).toBe(0);
    expect(readFileSync(join(cwd, 'far %j $x.npy')).equals(readFileSync(join(cwd, 'near.npy')))).toBe(true);
  });

  test("Slurm's refusal reaches the user", async () => {
    const { code, stderr } = await kernel('--out', 'refused.npy', '--slurm', '--partition', 'nowhere');
    expect([code, stderr]).toEqual([1, expect.stringMatching(/invalid partition/i)]);
  });

  test('tasks that always fail end the run with their log', async () => {
    const broken = join(cwd, 'broken.cjs');
    writeFileSync(broken, "if (process.env.SLURM_JOB_ID) { console.error('this node is broken'); process.exit(1); }");
    const { code, stderr } = await bochner(
      ['kernel', 'images.npy', '--model', 'net.json', '--out', 'failed.npy', '--slurm', '--retries', '1'],
      {
        cwd,
        env: { NODE_OPTIONS: `--require ${JSON.stringify(broken)}` },
      },
    );
    expect([code, stderr]).toEqual([1, expect.stringMatching(/keep failing[^]*this node is broken/)]);
    expect(existsSync(join(cwd, 'failed.npy'))).toBe(false);
  });
});

import { createHash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { startLab } from '../support/lab.js';
import { evaluate, ROOT, run, temporaryFolder } from '../support/processes.js';

const folder = temporaryFolder();
const cwd = join(folder, 'project');
const installed = join(cwd, 'node_modules/bochner');

async function succeed(command, args, cwd) {
  const { code, stdout, stderr } = await run(command, args, { cwd });
  expect(code, stderr).toBe(0);
  return stdout;
}

async function tarball() {
  // A build at this moment would take the library away from the other tests.
  const printed = await succeed('npm', ['pack', '--silent', '--ignore-scripts', '--pack-destination', folder], ROOT);
  return join(folder, printed.trim().split('\n').at(-1));
}

/** A repository with the files as they are now, committed or not. */
async function gitUrl() {
  const clone = join(folder, 'repository');
  const files = (await succeed('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], ROOT)).split(
    '\0',
  );
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(clone, file));
  await succeed('git', ['init'], clone);
  await succeed('git', ['add', '.'], clone);
  await succeed(
    'git',
    ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '--no-gpg-sign', '-m', 'Test'],
    clone,
  );
  return `git+${pathToFileURL(clone)}`;
}

// Installing takes minutes and needs the registry, so it is left to CI and to `npm run test:packaging`.
const isAskedFor = process.env.npm_lifecycle_event === 'test:packaging';

const install = (source) => succeed('npm', ['install', '--prefer-offline', '--no-audit', source], cwd);

// Two builds may order the members of a union differently, and number the modules of the extension's entry by their paths.
const VARIES = /\.d\.ts$|labextension.dist.(static.remoteEntry|package)/;

/** A checksum of each installed file. */
function contents() {
  const files = readdirSync(installed, { recursive: true }).filter((name) => statSync(join(installed, name)).isFile());
  const checksum = (name) =>
    createHash('sha256')
      .update(readFileSync(join(installed, name)))
      .digest('hex');
  return Object.fromEntries(
    files.map((name) => [name.replace(/(?<=remoteEntry)\.\w+/, ''), VARIES.test(name) || checksum(name)]),
  );
}

describe.runIf(process.env.CI || isAskedFor)('installed from the tarball', { timeout: 900_000 }, () => {
  beforeAll(async () => {
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{}');
    await install(await tarball());
  });

  test('the library works', async () => {
    const script =
      "import { bayesianAr, sunspots } from 'bochner'; console.log(bayesianAr(await sunspots()).peak().frequency.median)";
    expect(await evaluate(script, { cwd })).toBeCloseTo(0.095, 3);
  });

  test('the command works', async () => {
    cpSync(join(ROOT, 'packages/datasets/data/sunspots.csv'), join(cwd, 'years.csv'));
    expect(await succeed('npx', ['bochner', 'psd', 'years.csv', '--plot', 'years.png'], cwd)).toMatch(
      /Period +10\.\d+ years/,
    );
  });

  test('a notebook keeps its types, in the project and outside it', async () => {
    const cells = [
      "import { bayesianAr, mlp, random, sunspots } from 'bochner'; const posterior = bayesianAr(await sunspots()); const { ntk } = mlp().kernels(random().normals(3000));",
      'const { period } = posterior.peak(); const { data } = ntk; posterior',
      "import { loadTfjs } from 'bochner/tfjs'; const tf = await loadTfjs(); const four = tf.scalar(2).square();",
      ['period.middle', 'ntk.rank', 'data.push', 'four.nothing'].map((use) => `// @ts-expect-error\n${use};\n`),
    ].map((source) => ({ cell_type: 'code', source }));
    const notebooks = [cwd, folder].map((place) => join(place, 'check.ipynb'));
    for (const path of notebooks) writeFileSync(path, JSON.stringify({ nbformat: 4, cells }));
    await succeed(process.execPath, [join(installed, 'bin/bochner.js'), 'run', ...notebooks], cwd);
  });

  test('JupyterLab has the kernel and the extension', async () => {
    const lab = await startLab(process.execPath, [join(installed, 'bin/bochner.js'), 'lab'], cwd);
    const get = (path) => fetch(`${lab.origin}/${path}?token=${lab.token}`);
    try {
      expect(await (await get('api/kernelspecs')).json()).toHaveProperty('default', 'bochner');
      const [, entry] = /"load": "([^"]+)"[^}]*"name": "@bochner\/labextension"/.exec(await (await get('lab')).text());
      expect((await get(`lab/extensions/@bochner/labextension/${entry}`)).status).toBe(200);
    } finally {
      await lab.stop();
    }
  });

  // It installs and builds everything once more, which CI has no time for.
  test.runIf(isAskedFor)('an install from a git URL gives the same files', async () => {
    const fromTarball = contents();
    rmSync(installed, { recursive: true });
    await install(await gitUrl());
    expect(readFileSync(join(cwd, 'package.json'), 'utf8')).toContain('git+file:');
    expect(contents()).toEqual(fromTarball);
  });
});

import { cpSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { startLab } from '../support/lab.js';
import { evaluate, ROOT, run, temporaryFolder } from '../support/processes.js';

const folder = temporaryFolder();

async function succeed(command, args, cwd) {
  const { code, stdout, stderr } = await run(command, args, { cwd });
  expect(code, stderr).toBe(0);
  return stdout;
}

async function tarball() {
  const printed = await succeed('npm', ['pack', '--silent', '--pack-destination', folder], ROOT);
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
const wanted = process.env.CI || process.env.npm_lifecycle_event === 'test:packaging';

test.runIf(wanted).each(Object.entries({ tarball, gitUrl }))(
  'an install from the %s works',
  { timeout: 600_000 },
  async (name, make) => {
    const cwd = join(folder, name);
    mkdirSync(cwd);
    await succeed('npm', ['install', '--prefer-offline', '--no-audit', await make()], cwd);

    const script =
      "import { bayesianAr, sunspots } from 'bochner'; console.log(bayesianAr(await sunspots()).peak().frequency.median)";
    expect(await evaluate(script, { cwd })).toBeCloseTo(0.095, 3);
    cpSync(join(ROOT, 'packages/datasets/data/sunspots.csv'), join(cwd, 'years.csv'));
    expect(await succeed('npx', ['bochner', 'psd', 'years.csv', '--plot', 'years.png'], cwd)).toMatch(
      /Period +10\.\d+ years/,
    );

    const cells = [
      "import { bayesianAr, mlp, random, sunspots } from 'bochner'; const posterior = bayesianAr(await sunspots()); const { ntk } = mlp().kernels(random().normals(3000));",
      'const { period } = posterior.peak(); posterior',
      "import { loadTfjs } from 'bochner/tfjs'; (await loadTfjs()).scalar(2).square().arraySync()",
      '// @ts-expect-error\nperiod.middle;\n// @ts-expect-error\nntk.rank;',
    ].map((source) => ({ cell_type: 'code', source }));
    writeFileSync(join(cwd, 'check.ipynb'), JSON.stringify({ nbformat: 4, cells }));
    await succeed('npx', ['bochner', 'run', 'check.ipynb'], cwd);

    const lab = await startLab('npx', ['bochner', 'lab'], cwd);
    try {
      expect(await (await fetch(`${lab.origin}/api/kernelspecs?token=${lab.token}`)).json()).toHaveProperty(
        'default',
        'bochner',
      );
      const [, entry] = /"load": "([^"]+)"[^}]*"name": "@bochner\/labextension"/.exec(
        await (await fetch(`${lab.origin}/lab?token=${lab.token}`)).text(),
      );
      expect(
        (await fetch(`${lab.origin}/lab/extensions/@bochner/labextension/${entry}?token=${lab.token}`)).status,
      ).toBe(200);
    } finally {
      await lab.stop();
    }
  },
);

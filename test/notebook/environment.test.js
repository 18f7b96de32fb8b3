// The private environment, filled by stand-ins for the installers.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { ensureEnvironment } from '../../packages/notebook/dist/jupyter/environment.js';
import { temporaryFolder } from '../support/processes.js';

const root = temporaryFolder();
const thing = { conda: ['conda-thing'], pip: ['pip-thing'] };
afterEach(() => vi.unstubAllEnvs());

const SCRIPTS = {
  micromamba: 'mkdir -p "$5/conda-meta"; [ ! -e "$FAIL" ] || { touch "$5/half"; exit 1; }',
  python3: '[ "$2" != venv ] || { mkdir -p "$3/bin"; cp "$0" "$3/bin/python"; touch "$3/pyvenv.cfg" "$3/bin/pip"; }',
  python: 'exit 1',
};

/** A machine that has only these programs. Gives the environment's folder, and what the programs were asked. */
function machine(name, ...programs) {
  const [home, log] = [join(root, name), join(root, `${name}.log`)];
  mkdirSync(home);
  for (const program of programs) {
    const script = `#!/bin/sh\nPATH=/bin:/usr/bin\n[ "$1" = -c ] || echo "$*" >>"${log}"\n${SCRIPTS[program]}\n`;
    writeFileSync(join(home, program), script, { mode: 0o755 });
  }
  const settings = { PATH: home, BOCHNER_HOME: home, FAIL: join(home, 'fail'), MAMBA_EXE: '', CONDA_EXE: '' };
  for (const [variable, value] of Object.entries(settings)) vi.stubEnv(variable, value);
  vi.spyOn(console, 'error').mockImplementation(() => {});
  return { folder: join(home, 'env'), calls: () => readFileSync(log, 'utf8').trim().split('\n') };
}

describe.skipIf(process.platform === 'win32')('the private environment', () => {
  test('two commands at once install it once', async () => {
    const { folder, calls } = machine('two', 'micromamba');
    await Promise.all([ensureEnvironment(folder, { thing }), ensureEnvironment(folder, { thing })]);
    expect(calls()).toEqual([expect.stringMatching(/^create .* conda-forge conda-thing$/)]);
  });

  test('a first install that failed is begun afresh, and a later one keeps what is there', async () => {
    const { folder, calls } = machine('failing', 'micromamba');
    writeFileSync(process.env.FAIL, '');
    await expect(ensureEnvironment(folder, { thing })).rejects.toThrow('failed');
    vi.stubEnv('FAIL', '');
    await ensureEnvironment(folder, { thing });
    await ensureEnvironment(folder, { thing, other: thing });
    expect(calls().map((call) => call.split(' ')[0])).toEqual(['create', 'create', 'install']);
    expect(existsSync(join(folder, 'half'))).toBe(false);
  });

  test("a folder of the user's that has its name is left alone", async () => {
    const { folder } = machine('taken', 'micromamba');
    mkdirSync(folder);
    writeFileSync(join(folder, 'pyvenv.cfg'), 'mine');
    await expect(ensureEnvironment(folder, { thing })).rejects.toThrow('was not made by Bochner');
    expect(readFileSync(join(folder, 'pyvenv.cfg'), 'utf8')).toBe('mine');
  });

  test('without conda it is a venv, made once', async () => {
    const { folder, calls } = machine('pip', 'python3');
    await ensureEnvironment(folder, { thing });
    await ensureEnvironment(folder, { other: thing });
    const pip = expect.stringMatching(/^-m pip install .* pip-thing$/);
    expect(calls()).toEqual([`-m venv ${folder}`, pip, pip]);
  });

  test('a Python that cannot make a venv counts for none', async () => {
    await expect(ensureEnvironment(machine('stub', 'python').folder, { thing })).rejects.toThrow('python3-venv');
  });
});

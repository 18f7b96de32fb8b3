import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bochner, ROOT, temporaryFolder } from '../support/processes.js';

const cwd = temporaryFolder();

function notebook(name, ...sources) {
  const cells = sources.map((source) => ({
    cell_type: 'code',
    source,
    metadata: {},
    outputs: [],
    execution_count: null,
  }));
  writeFileSync(join(cwd, name), JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: {}, cells }));
  return name;
}

test('run saves the notebooks that pass, names the cell that fails, and goes on', async () => {
  writeFileSync(join(cwd, 'text.ipynb'), 'hello');
  const names = [
    notebook('bad.ipynb', '1', 'JSON.parse("{")'),
    notebook('dead.ipynb', 'process.kill(process.pid)'),
    'text.ipynb',
    notebook('good.ipynb', 'const a = 6;', '7 * a'),
  ];
  const { code, stderr } = await bochner(['run', ...names, '--out', 'out'], { cwd });
  expect(code).toBe(1);
  expect(stderr).toMatch(/bad.ipynb: cell 2 \(JSON.parse.*failed.\nSyntaxError/);
  expect(stderr).toMatch(/dead.ipynb: in cell 1 .* the kernel died/);
  expect(stderr).toContain('text.ipynb: this is not a notebook');
  expect(existsSync(join(cwd, 'out/bad.ipynb'))).toBe(false);
  expect(JSON.parse(readFileSync(join(cwd, 'out/good.ipynb'))).cells[1]).toMatchObject({
    execution_count: 2,
    outputs: [{ data: { 'text/plain': '42' } }],
  });
});

test('psd prints the sunspot cycle and saves its figure', async () => {
  const file = join(ROOT, 'packages/datasets/data/sunspots.csv');
  const { stdout } = await bochner(['psd', file, '--plot', 'cycle.svg'], { cwd });
  expect(stdout).toMatch(/Period +10\.\d+ years +\(95% interval 10\.\d+ to 11\.\d+\)/);
  expect(readFileSync(join(cwd, 'cycle.svg'), 'utf8')).toContain('Periodogram');
  expect(JSON.parse((await bochner(['psd', file, '--json'])).stdout).frequency.median).toBeCloseTo(0.095, 3);
});

test('psd names the flag that settles a doubt', async () => {
  writeFileSync(join(cwd, 'two.csv'), 't,a,b\n0,1,2\n1,0,1\n');
  expect(await bochner(['psd', 'two.csv'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Choose one with --column'),
  });
});

test('lab says what to install on a machine with no Jupyter and no installer', async () => {
  const { code, stderr } = await bochner(['lab'], { cwd, env: { PATH: cwd, BOCHNER_HOME: join(cwd, 'home') } });
  expect(code).toBe(1);
  expect(stderr).toMatch(/needs JupyterLab.*micromamba.*Python 3/);
});

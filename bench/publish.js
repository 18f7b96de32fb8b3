// Times `bochner publish` beside `nbconvert --to html`, as whole commands on the same notebooks: node bench/publish.js [NAME…]
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { writeJupyterData } from '@bochner/notebook';
import { ensureJupyterLab } from '../packages/notebook/dist/jupyter/setup.js';
import { ROOT } from '../scripts/command.js';

const tour = JSON.parse(readFileSync(join(ROOT, 'notebooks/tour.ipynb'), 'utf8'));
const repeated = (times) => Array.from({ length: times }, () => tour.cells).flat();
const CASES = {
  short: { cells: tour.cells.slice(0, 3) },
  tour: { cells: tour.cells },
  long: { cells: repeated(10) },
  run: { cells: tour.cells, isRun: true },
};

const nbconvert = join(dirname(await ensureJupyterLab()), 'jupyter-nbconvert');
const cwd = mkdtempSync(join(tmpdir(), 'bochner-bench-'));
function seconds(command, ...args) {
  const start = performance.now();
  execFileSync(command, args, { cwd, env: { ...process.env, JUPYTER_PATH: join(cwd, 'jupyter') }, stdio: 'pipe' });
  return ((performance.now() - start) / 1000).toFixed(2);
}
try {
  await writeJupyterData(join(cwd, 'jupyter'));
  console.log('| Notebook | Cells | Bochner, s | nbconvert, s |\n| --- | --- | --- | --- |');
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES)) {
    const { cells, isRun } = CASES[name];
    writeFileSync(
      join(cwd, 'note.ipynb'),
      JSON.stringify({ ...tour, cells: cells.map((cell, id) => ({ ...cell, id: `c${id}` })) }),
    );
    const own = seconds(
      process.execPath,
      join(ROOT, 'bin/bochner.js'),
      'publish',
      'note.ipynb',
      '--out=site',
      ...(isRun ? [] : ['--saved']),
    );
    const peer = seconds(nbconvert, '--to=html', 'note.ipynb', ...(isRun ? ['--execute'] : []));
    console.log(`| ${name} | ${cells.length} | ${own} | ${peer} |`);
  }
} finally {
  rmSync(cwd, { recursive: true });
}

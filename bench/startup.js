// Each command from the start of its process to its answer, and the kernel's overhead, beside Python's where it has one.
// Arguments choose among the cases.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeJupyterData } from '@bochner/notebook';
import { ensureJupyterLab } from '../packages/notebook/dist/jupyter/setup.js';
import { python } from './python.js';

const REPEATS = Number(process.env.REPEATS ?? 5);
const ADDRESS = /http:\/\/[\w.]+:[1-9]\d*/;

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const data = here('../packages/datasets/data/sunspots.csv');
const bochner = (...args) => [process.execPath, here('../bin/bochner.js'), ...args];
const programs = dirname(await ensureJupyterLab());
const jupyter = (name, ...args) => [join(programs, name), ...args];

const cwd = mkdtempSync(join(tmpdir(), 'bochner-'));
const options = { cwd, env: { ...process.env, JUPYTER_PATH: cwd, IPYTHONDIR: cwd }, stdio: ['ignore', 'pipe', 'pipe'] };

// It gives the peak alone, with no interval.
const PSD = `
import sys, numpy as np
from statsmodels.tsa.ar_model import ar_select_order
x = np.loadtxt(sys.argv[1], delimiter=",", skiprows=1)[:, 1]
a = ar_select_order(x, 24).model.fit().params[1:]
print(4096 / np.argmin(abs(np.fft.rfft(np.r_[1, -a], 4096))))`;

// A first cell that imports the library, and a later one in which # is its number.
const CELLS = {
  bochner: ["import { linspace } from 'bochner';", 'const x# = linspace(0, #, 5); x#'],
  python3: ['from numpy import linspace', 'x# = linspace(0, #, 5); x#'],
};

function notebook(name, count) {
  const [first, later] = CELLS[name];
  const cells = Array.from({ length: count }, (_, cell) => ({
    cell_type: 'code',
    source: cell === 0 ? first : later.replaceAll('#', cell),
    metadata: {},
    outputs: [],
    execution_count: null,
  }));
  const [file, metadata] = [`${name}-${count}.ipynb`, { kernelspec: { name, display_name: name } }];
  writeFileSync(join(cwd, file), JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
  return file;
}

async function untilEnd([command, ...args]) {
  const [code] = await once(spawn(command, args, { ...options, stdio: 'ignore' }), 'exit');
  if (code !== 0) throw new Error(`${[command, ...args].join(' ')} failed.`);
}

async function untilServing([command, ...args]) {
  const server = spawn(command, [...args, '--no-browser', '--port=0', '--allow-root'], options);
  let log = '';
  while (!ADDRESS.test(log)) log += (await once(server.stderr, 'data'))[0];
  while (!(await fetch(`${ADDRESS.exec(log)}/api`).catch(() => false)));
  return () => server.kill() && once(server, 'exit');
}

function report(name, own, peer, peerName) {
  const versus = peer ? `  ${peerName}: ${peer.toFixed(3)} s. Times faster: ${(peer / own).toFixed(2)}.` : '';
  console.log(`${name.padEnd(28)}${own.toFixed(3)} s.${versus}`);
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

async function seconds(command, until) {
  const times = [];
  while (times.length < REPEATS) {
    const start = performance.now();
    const stop = await until(command);
    times.push((performance.now() - start) / 1000);
    await stop?.();
  }
  return median(times);
}

const timed =
  (name, own, peerName, peer, until = untilEnd) =>
  async () =>
    report(name, await seconds(own, until), peer && (await seconds(peer, until)), peerName);

const notebookOf = (count) =>
  timed(
    `run, ${count} cells`,
    bochner('run', notebook('bochner', count), '--out', 'out'),
    'nbconvert',
    jupyter('jupyter-nbconvert', '--execute', '--to=notebook', '--output-dir=out', notebook('python3', count)),
  );

function session() {
  const [own, peer] = Object.entries(CELLS).map(([name, cells]) => {
    const args = [here('kernel-start.py'), name, ...cells];
    return Array.from({ length: REPEATS }, () => JSON.parse(execFileSync(join(programs, 'python'), args, options)));
  });
  const stages = { ready: 'kernel, until ready', first: 'kernel, until its import', cell: 'kernel, a small cell' };
  for (const [stage, name] of Object.entries(stages))
    report(name, ...[own, peer].map((runs) => median(runs.map((run) => run[stage]))), 'ipykernel');
}

const CASES = {
  help: timed('--help', bochner('--help'), 'jupyter --help', jupyter('jupyter', '--help')),
  doctor: timed('doctor', bochner('doctor')),
  psd: timed('psd', bochner('psd', data), 'statsmodels', [python, '-c', PSD, data]),
  kernel: timed('kernel, 309 examples', bochner('kernel', data, '--out', 'K.npy')),
  empty: notebookOf(0),
  small: notebookOf(20),
  tour: timed('run, the tour', bochner('run', here('../notebooks/tour.ipynb'))),
  lab: timed('lab', bochner('lab'), 'jupyter-lab', jupyter('jupyter-lab'), untilServing),
  session,
};

try {
  await writeJupyterData(cwd);
  // JupyterLab's own Python may have no NumPy.
  const peerEnvironment = { ...process.env, JUPYTER_DATA_DIR: cwd };
  execFileSync(python, ['-m', 'ipykernel', 'install', '--user'], { env: peerEnvironment, stdio: 'ignore' });
  for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES)) await CASES[name]();
} finally {
  rmSync(cwd, { recursive: true });
}

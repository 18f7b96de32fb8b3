// The kernel and `bochner run` as Jupyter's own Python client and validator see them.
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import which from 'which';
import { writeJupyterData } from '../../packages/notebook/dist/jupyter/data.js';
import { ensureJupyterLab } from '../../packages/notebook/dist/jupyter/setup.js';
import { bochner, ROOT, run, temporaryFolder } from '../support/processes.js';

const cwd = temporaryFolder();
// A JupyterLab of the user's own may have no Python beside it.
const python = which.sync('python', { path: dirname(await ensureJupyterLab()), nothrow: true });
let seen;

const code = (source) => ({ cell_type: 'code', source });

beforeAll(async () => {
  if (!python) return;
  const cells = [
    { cell_type: 'markdown', source: 'Text' },
    code("import { newDisplay } from 'tslab'; const place = newDisplay(); place.text('before'); console.error('said')"),
    code(' \n'),
    code("place.text('after'); 7"),
    { ...code('throw 1'), metadata: { tags: ['raises-exception'] } },
    { ...code('throw 2'), metadata: { tags: ['skip-execution'] } },
  ];
  writeFileSync(join(cwd, 'bare.ipynb'), JSON.stringify({ nbformat: 4, nbformat_minor: 5, cells }));
  await Promise.all([bochner(['run', 'bare.ipynb', '--out', 'out'], { cwd }), writeJupyterData(cwd)]);
  const { stdout, stderr } = await run(python, [join(ROOT, 'test/notebook/protocol.py'), 'out/bare.ipynb'], {
    cwd,
    env: { JUPYTER_PATH: cwd, JUPYTER_RUNTIME_DIR: cwd },
  });
  expect(stdout, stderr).not.toBe('');
  seen = JSON.parse(stdout);
});

const check = test.runIf(python);

check('a silent request publishes nothing, is not counted, and evaluates its expressions', () => {
  expect(seen.silent.published).toEqual(['busy', 'idle']);
  expect(seen.silent.reply).toMatchObject({
    execution_count: 1,
    user_expressions: { good: { status: 'ok', data: { 'text/plain': '{ a: 6 }' } }, bad: { status: 'error' } },
  });
});

check('a cell publishes its input, its text and its result in order', () => {
  expect(seen.cell.published).toEqual(['busy', 'execute_input', 'stream', 'execute_result', 'idle']);
});

check('a comm is closed at once', () => {
  expect(seen.comm).toEqual(['busy', 'comm_close', 'idle']);
});

check('a question during a cell leaves the kernel busy, and the cells behind an interrupted one are aborted', () => {
  expect(seen.statusAfterQuestion).toBe('busy');
  expect(seen.interrupted).toMatchObject([{ ename: 'Interrupted' }, { status: 'aborted', execution_count: 2 }]);
});

check('it shuts down when asked', () => {
  expect(seen.shutdown).toEqual({ status: 'ok', restart: false });
});

check('a notebook that was run is valid, and a later cell has updated a display', () => {
  expect(seen.faultsOfNotebook).toEqual([]);
  const { cells } = JSON.parse(readFileSync(join(cwd, 'out/bare.ipynb')));
  expect(cells.map((cell) => cell.execution_count)).toEqual([undefined, 1, null, 2, 3, null]);
  expect(cells[1].outputs[0].data).toEqual({ 'text/plain': 'after' });
});

import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join, normalize } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { writeJupyterData } from '../../packages/notebook/dist/jupyter/data.js';
import { ensureJupyterLab } from '../../packages/notebook/dist/jupyter/setup.js';
import { bochner, ROOT, run, temporaryFolder } from '../support/processes.js';

const folder = temporaryFolder();
const KERNEL = 'kernels/bochner';
let programs;

beforeAll(async () => void (programs = dirname(await ensureJupyterLab())));

/** The surroundings of a user who has a Jupyter of their own, with its data in a temporary folder. */
function user(name, more) {
  const data = join(folder, name);
  const own = {
    JUPYTER_DATA_DIR: data,
    JUPYTER_CONFIG_DIR: join(folder, 'config'),
    JUPYTER_RUNTIME_DIR: join(folder, 'runtime'),
    JUPYTER_PATH: '',
  };
  return { data, env: { ...own, PATH: programs + delimiter + process.env.PATH, ...more } };
}

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

async function doctor(env) {
  const { code, stdout } = await bochner(['doctor', '--json'], { env });
  return { code, ...Object.fromEntries(JSON.parse(stdout).map((finding) => [finding.name, finding])) };
}

test('install gives Jupyter the kernel and the extension, as doctor advises', async () => {
  const { data, env } = user('fresh');
  const missing = { status: 'problem', fix: expect.stringContaining('bochner install') };
  expect(await doctor(env)).toMatchObject({ code: 1, Jupyter: { status: 'ok' }, Kernel: missing, Extension: missing });

  const together = await Promise.all([bochner(['install'], { env }), bochner(['install'], { env })]);
  expect(together).toMatchObject([{ code: 0 }, { code: 0 }]);
  const { stdout } = await run(join(programs, 'jupyter'), ['kernelspec', 'list', '--json'], { env });
  expect(JSON.parse(stdout).kernelspecs.bochner.resource_dir).toBe(join(data, KERNEL));
  const { stderr } = await run(join(programs, 'jupyter'), ['labextension', 'list'], { env });
  expect(stderr).toMatch(/@bochner\/labextension v\S+ \S*enabled\S* \S*OK/);
  const report = await bochner(['doctor'], { env });
  expect(report.code).toBe(0);
  expect(report.stdout).toMatch(
    /^ok +Node .*\nok +Jupyter +JupyterLab 4.*\nok +Kernel .*\nok +Extension .*\n\w+ +BLAS .*/,
  );
});

test("nbconvert runs the installed kernel, and shows an explorer's still figure", async () => {
  const { data, env } = user('export');
  await bochner(['install', '--data-dir', data]);
  const source = "import { explore, mlp } from 'bochner';\nexplore(mlp({ biasStd: 1 }), [-2, -1, 0, 2], [1, 0, 2, 1])";
  const cells = [{ cell_type: 'code', source, metadata: {}, outputs: [], execution_count: null }];
  const metadata = { kernelspec: { name: 'bochner', display_name: 'Bochner' } };
  write(join(folder, 'note.ipynb'), JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
  const exported = await run(
    join(programs, 'jupyter'),
    ['nbconvert', '--execute', '--to=html', '--stdout', 'note.ipynb'],
    {
      env,
      cwd: folder,
    },
  );
  expect(exported.code, exported.stderr).toBe(0);
  expect(exported.stdout.match(/<img [^>]*src="data:image\/png/g)).toHaveLength(1);
});

test('removal takes only what install wrote', async () => {
  const { data, env } = user('removal');
  write(join(data, 'kernels/other/kernel.json'), '{}');
  await bochner(['install', '--data-dir', data]);
  write(join(data, KERNEL, 'notes.txt'), 'mine');
  expect((await bochner(['install', '--remove'], { env })).stdout).toMatch(
    /^Removed .*labextension\nKept .*bochner, since/,
  );
  expect(readdirSync(data, { recursive: true }).sort()).toEqual(
    ['kernels', KERNEL, `${KERNEL}/notes.txt`, 'kernels/other', 'kernels/other/kernel.json', 'labextensions'].map(
      normalize,
    ),
  );
});

test('an install with receipts of format 1 is replaced, and one of a later format is left alone', async () => {
  const { data } = user('earlier');
  cpSync(join(ROOT, 'test/fixtures/receipts/v1'), data, { recursive: true });
  await writeJupyterData(data);
  expect(readFileSync(join(data, KERNEL, 'kernel.json'), 'utf8')).toContain('interrupt_mode');
  expect(readdirSync(join(data, 'labextensions/@bochner/labextension/static'))).not.toContain('earlier.txt');
  write(join(data, KERNEL, 'bochner-receipt.json'), '{ "version": 2 }');
  await expect(writeJupyterData(data)).rejects.toThrow('a later version');
});

test("install leaves someone else's kernel of the same name alone, and doctor sees that it is broken", async () => {
  const { data, env } = user('taken');
  const spec = JSON.stringify({ argv: [join(folder, 'node'), 'main.js', '{connection_file}'] });
  write(join(data, KERNEL, 'kernel.json'), spec);
  expect(await bochner(['install', '--data-dir', data])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('was not written by Bochner'),
  });
  await bochner(['install', '--remove', '--data-dir', data]);
  expect(readFileSync(join(data, KERNEL, 'kernel.json'), 'utf8')).toBe(spec);
  expect(existsSync(join(data, 'labextensions'))).toBe(false);
  expect(await doctor({ ...env, BOCHNER_BLAS: 'none', BOCHNER_THREADS: '999' })).toMatchObject({
    code: 1,
    Kernel: { status: 'problem', detail: expect.stringContaining('which is gone') },
    BLAS: { status: 'warning', fix: 'Unset BOCHNER_BLAS.' },
    Threads: { status: 'warning' },
  });
});

test('doctor gives a fix for each thing that a bare machine lacks, and writes nothing', async () => {
  const home = join(folder, 'home');
  const { data, env } = user('bare', {
    PATH: folder,
    BOCHNER_HOME: home,
    BOCHNER_BLAS: 'absent.so',
    BOCHNER_THREADS: 'many',
  });
  expect(await doctor(env)).toMatchObject({
    code: 1,
    Node: { status: 'ok' },
    Jupyter: { status: 'problem', fix: expect.stringMatching(/micromamba.*bochner lab/) },
    BLAS: { status: 'problem', fix: expect.stringContaining('BOCHNER_BLAS') },
    Threads: { status: 'problem', detail: expect.stringContaining("got 'many'") },
  });
  expect([home, data].filter((path) => existsSync(path))).toEqual([]);
});

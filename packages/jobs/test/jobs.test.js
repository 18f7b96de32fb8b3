import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import {
  customKernel,
  dense,
  dropout,
  gpRegression,
  matern,
  mlp,
  ndarray,
  periodic,
  random,
  readTable,
  relu,
  serial,
} from 'bochner';
import { computeKernel, loadKernel } from 'bochner/jobs';
import { expect, test } from 'vitest';
import { bochner, ROOT, run, temporaryFolder } from '../../../test/support/processes.js';

const cwd = temporaryFolder();
const inputs = (count, seed) => ndarray(random(seed).normals(3 * count), [count, 3]);
const [x, z] = [inputs(7, 1), inputs(5, 2)];
const { ntk } = mlp({ hiddenLayers: 2, biasStd: 0.1 });
const optionsFor = (name) => ({ out: join(cwd, `${name}.npy`), block: 3, log() {} });
const matrixIn = async (path) => (await readTable(path)).x;

test.each([
  ['ntk', ntk],
  ['dropout', serial(dense(), relu(), dropout({ keep: 0.7 }), dense()).nngp],
  ['classical', matern({ nu: 1.5, lengthScale: Float64Array.of(1, 2, 3) }).times(periodic())],
])('%s in blocks of 3 equals the whole, among one set and across two', async (name, kernel) => {
  for (const against of [undefined, z]) {
    const { out, blocks } = await computeKernel(kernel, x, { ...optionsFor(`${name}${Boolean(against)}`), against });
    const [matrix, whole] = [await matrixIn(out), kernel.gram(x, against)];
    expect([blocks, matrix.shape]).toEqual([6, whole.shape]);
    expect(matrix.data).toAgreeWith(whole.data, 1e-12);
  }
});

test('a second run does only the blocks that are missing, cut short or misplaced', async () => {
  const { job, out } = await computeKernel(ntk, x, optionsFor('again'));
  const [before, pathOf] = [readFileSync(out), (index) => join(job, `blocks/${index}.block`)];
  const untouched = statSync(pathOf(0)).ino;
  rmSync(pathOf(5));
  truncateSync(pathOf(3), 10);
  cpSync(pathOf(0), pathOf(1));
  expect((await computeKernel(ntk, x, optionsFor('again'))).missing).toBe(3);
  expect(statSync(pathOf(0)).ino).toBe(untouched);
  expect(readFileSync(out)).toEqual(before);
  expect((await computeKernel(ntk, x, optionsFor('again'))).missing).toBe(0);
});

test('it refuses other data, another network, a folder in use and what is not data', async () => {
  await computeKernel(ntk, x, optionsFor('taken'));
  await expect(computeKernel(ntk, inputs(7, 3), optionsFor('taken'))).rejects.toThrow('made from other data');
  await expect(computeKernel(mlp().ntk, x, optionsFor('taken'))).rejects.toThrow('another network');
  mkdirSync(join(cwd, 'used.job'));
  writeFileSync(join(cwd, 'used.job/thesis.tex'), '');
  await expect(computeKernel(ntk, x, optionsFor('used'))).rejects.toThrow('holds other files');
  await expect(
    computeKernel(
      customKernel(() => 1),
      x,
      optionsFor('own'),
    ),
  ).rejects.toThrow('function');
});

test('two runs that start together share one job, though they ask for different blocks', async () => {
  const reports = await Promise.all([3, 4].map((block) => computeKernel(ntk, x, { ...optionsFor('both'), block })));
  expect((await matrixIn(reports[0].out)).data).toAgreeWith(ntk.gram(x).data, 1e-12);
  expect((await computeKernel(ntk, x, optionsFor('both'))).missing).toBe(0);
});

test('what a killed run had half written is removed', async () => {
  const { out, job } = await computeKernel(ntk, x, optionsFor('killed'));
  const halfWritten = () => readdirSync(cwd, { recursive: true }).filter((name) => name.endsWith('.partial'));
  const script = `import { writeAtomically as write } from '@bochner/numerics/node';
    write(process.argv[1], () => write(process.argv[2], () => process.kill(process.pid, 'SIGKILL')));`;
  await run(process.execPath, ['--input-type=module', '--eval', script, out, join(job, 'blocks/0.block')]);
  expect(halfWritten()).toHaveLength(2);
  expect((await computeKernel(ntk, x, optionsFor('killed'))).missing).toBe(0);
  expect(halfWritten()).toEqual([]);
});

test('a dry run writes nothing, and a job that is too large for the disk is refused', async () => {
  const many = ndarray(random(1).normals(4e6));
  const options = { ...optionsFor('huge'), block: 8000 };
  expect((await computeKernel(ntk, many, { ...options, dryRun: true })).estimate.resultBytes).toBe(8 * 16e12);
  await expect(computeKernel(ntk, many, options)).rejects.toThrow(/needs .* GB on the disk/);
  expect(existsSync(join(cwd, 'huge.job'))).toBe(false);
});

test('a half-done job of format 1 goes on', async () => {
  cpSync(join(ROOT, 'test/fixtures/jobs/v1'), join(cwd, 'old.job'), { recursive: true });
  const examples = [
    [1, 0],
    [0, 1],
    [1, 1],
    [2, -1],
  ];
  const { missing, out } = await computeKernel(mlp({ hiddenLayers: 1 }).ntk, examples, optionsFor('old'));
  expect(missing).toBe(1);
  expect((await matrixIn(out)).data).toAgreeWith(mlp({ hiddenLayers: 1 }).ntk.gram(examples).data, 1e-12);
});

test('the command makes a matrix from a table, and that serves as a kernel', async () => {
  const rows = x.toArray();
  writeFileSync(join(cwd, 'mine.csv'), `a,b,c,target\n${rows.map((row, index) => [...row, index]).join('\n')}\n`);
  const flags = ['--out', 'K.npy', '--ignore', 'target', '--hidden-layers', '2', '--bias-std', '0.1'];
  const { stdout, stderr } = await bochner(['kernel', 'mine.csv', ...flags], { cwd });
  expect(stderr).toBe('');
  expect(stdout).toMatch(/from a, b, c[^]*Time: [^]*Memory: .*Disk: [^]*Wrote K\.npy/);
  const [y, noise] = [[1, 2, 3, 4, 5], { noiseVariance: 0.01 }];
  expect(gpRegression(await loadKernel(join(cwd, 'K.npy')), { x: [0, 1, 2, 3, 4], y }, noise).mean([5, 6])).toAgreeWith(
    gpRegression(ntk, { x: rows.slice(0, 5), y }, noise).mean(rows.slice(5)),
    1e-10,
  );
  expect((await bochner(['kernel', 'mine.csv', ...flags, '--time', '5'], { cwd })).stderr).toMatch('Add --slurm');
  expect((await bochner(['kernel', 'K.npy', '--out', './K.npy'], { cwd })).stderr).toMatch('holds the examples');
});

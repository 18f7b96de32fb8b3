// What happens to a file when its writer fails.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { load, save } from 'bochner';
import { expect, test } from 'vitest';
import { nodeOnFullDisk } from '../../../test/support/full-disk.js';
import { evaluate, ROOT, temporaryFolder } from '../../../test/support/processes.js';

const scratch = temporaryFolder();
const script = (body) => ['--input-type=module', '--eval', `import * as b from 'bochner'; ${body}`];

test('on a full disk each format keeps the old file, and a gzipped file says where it lacks room', async () => {
  const folder = mkdtempSync(join(scratch, 'full'));
  const names = ['csv', 'html', 'json', 'npy', 'png', 'svg', 'vl.json'].map((ending) => `old.${ending}`);
  for (const name of names) writeFileSync(join(folder, name), 'old');
  writeFileSync(join(scratch, 'long.gz'), gzipSync('1\n2\n'.repeat(1000)));
  const body = `const spectrum = b.periodogram(b.tones({ periods: [9] }));
    const report = ({ message }) => console.log(message);
    for (const path of ${JSON.stringify(names.map((name) => join(folder, name)))}) await b.save(spectrum, path).catch(report);
    await b.readSeries(${JSON.stringify(join(scratch, 'long.gz'))}).catch(report);`;
  const { stdout } = await nodeOnFullDisk(1, script(body));
  expect(stdout.trim().split('\n')).toEqual([
    ...names.map((name) => `save: cannot write ${join(folder, name)}: file too large.`),
    expect.stringContaining('Set TMPDIR to a folder with room'),
  ]);
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual(names.map(() => 'old'));
});

test('a writer that is killed midway leaves the old file, and the next one clears up', async () => {
  const folder = mkdtempSync(join(scratch, 'killed'));
  const path = join(folder, 'table.csv');
  writeFileSync(path, 'old');
  // The last cell is read only after the others are written.
  const body = `const v = new Proxy(new Array(1e5).fill(1), { get: (list, key) => key === '99999' ? process.kill(process.pid, 'SIGKILL') : key === 'some' ? () => false : list[key] });
    await b.save({ v }, ${JSON.stringify(path)});`;
  const [, signal] = await once(spawn(process.execPath, script(body), { cwd: ROOT, stdio: 'inherit' }), 'exit');
  expect([signal, readFileSync(path, 'utf8'), readdirSync(folder).length]).toEqual(['SIGKILL', 'old', 2]);
  await save({ v: [1, 2] }, path);
  expect([readdirSync(folder), readFileSync(path, 'utf8')]).toEqual([['table.csv'], 'v\n1\n2\n']);
});

test('writers of one file at once leave the whole of one', async () => {
  const path = join(scratch, 'shared.json');
  const source = (value) => `import { save } from 'bochner';
    for (let round = 0; round < 5; round++) await save(new Float64Array(1e5).fill(${value}), ${JSON.stringify(path)});
    console.log(0);`;
  await Promise.all([1, 22].map((value) => evaluate(source(value))));
  const values = await load(path);
  expect([values.length, new Set(values).size]).toEqual([1e5, 1]);
});

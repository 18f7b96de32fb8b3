import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { nodeOnFullDisk } from '../support/full-disk.js';
import { BOCHNER, bochner, ROOT, temporaryFolder } from '../support/processes.js';

const cwd = temporaryFolder();
const options = { cwd, env: { BOCHNER_BLAS: 'none' } };
const onFullDisk = (kilobytes, args) => nodeOnFullDisk(kilobytes, [BOCHNER, ...args], options);
const refusal = (file) => ({ code: 1, stderr: expect.stringMatching(`Cannot write .*${file}: file too large`) });
const halfWritten = () => readdirSync(cwd, { recursive: true }).filter((name) => name.endsWith('.partial'));

describe.skipIf(process.platform === 'win32')('on a full disk', () => {
  test('run leaves the notebook as it was', async () => {
    const text = JSON.stringify({
      nbformat: 4,
      cells: [{ cell_type: 'code', source: "console.log('x'.repeat(1e5))" }],
    });
    writeFileSync(join(cwd, 'note.ipynb'), text);
    expect(await onFullDisk(50, ['run', 'note.ipynb', '--out', '.'])).toMatchObject(refusal('note.ipynb'));
    expect([readFileSync(join(cwd, 'note.ipynb'), 'utf8'), halfWritten()]).toEqual([text, []]);
  });

  test('kernel keeps the blocks and the earlier matrix, and goes on when there is room', async () => {
    writeFileSync(join(cwd, 'x.csv'), `x\n${Array.from({ length: 120 }, (_, row) => row).join('\n')}\n`);
    writeFileSync(join(cwd, 'K.npy'), 'earlier');
    const args = ['kernel', 'x.csv', '--out', 'K.npy', '--block', '60'];
    expect(await onFullDisk(20, args)).toMatchObject(refusal('0.block'));
    expect(await onFullDisk(50, args)).toMatchObject(refusal('K.npy'));
    expect([readFileSync(join(cwd, 'K.npy'), 'utf8'), halfWritten()]).toEqual(['earlier', []]);
    expect((await bochner(args, options)).stdout).toMatch(/with 0 of 3 to do[^]*Wrote/);
  });

  test('install leaves the earlier extension working, and can be undone', async () => {
    const data = join(cwd, 'data');
    cpSync(join(ROOT, 'test/fixtures/receipts/v1'), data, { recursive: true });
    expect(await onFullDisk(20, ['install', '--data-dir', data])).toMatchObject(refusal(''));
    const extension = join(data, 'labextensions/@bochner/labextension');
    expect(JSON.parse(readFileSync(join(extension, 'package.json'))).version).toBe('0.0.1');
    expect(readdirSync(join(extension, 'static'))).toContain('earlier.txt');
    await bochner(['install', '--remove', '--data-dir', data], options);
    expect(readdirSync(data, { recursive: true }).sort()).toEqual(['kernels', 'labextensions']);
  });
});

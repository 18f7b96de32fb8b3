import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startKernel } from '../support/kernel.js';
import { temporaryFolder } from '../support/processes.js';

const folder = temporaryFolder();
const { valueOf } = await startKernel(folder);
const write = (name, text) => writeFileSync(join(folder, name), text);

test('a module is found once it has been written, and read again when it or its own import changes', async () => {
  const code = "import { answer } from './mine';\nanswer";
  expect(await valueOf(code)).toContain('Cannot find module');
  write('mine.ts', "import { half } from './half';\nexport const answer = 2 * half;");
  expect(await valueOf(code)).toMatch(/^mine.ts 1:22 - Cannot find module/);
  for (const half of [21, 22]) {
    write('half.ts', `export const half = ${half};`);
    expect(await valueOf(code)).toBe(String(2 * half));
  }
  expect(await valueOf('answer.toFixed(1)')).toBe("'44.0'");
});

test("tslab's cells that are modules can be imported", async () => {
  for (const size of [1, 2]) {
    await valueOf(`/** @module inline */\nexport const size = ${size};`);
    expect(await valueOf("import { size } from './inline';\nsize")).toBe(String(size));
  }
});

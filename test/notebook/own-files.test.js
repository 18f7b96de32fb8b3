import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { KernelClient } from '../../packages/notebook/dist/run/client.js';
import { outputsOf } from '../../packages/notebook/dist/run/outputs.js';
import { temporaryFolder } from '../support/processes.js';

// The compiler watches only folders that are this deep.
const folder = join(temporaryFolder(), 'work/study/notes');
mkdirSync(folder, { recursive: true });
const kernel = await KernelClient.start(folder);
afterAll(() => kernel.close());

async function valueOf(code) {
  const outputs = outputsOf((await kernel.execute(code)).published);
  return outputs.map((output) => output.data?.['text/plain'] ?? output.evalue ?? output.text).join();
}

const write = (name, text) =>
  valueOf(`import { writeFileSync } from 'node:fs';
    writeFileSync(${JSON.stringify(name)}, ${JSON.stringify(text)});
    await new Promise((resolve) => setTimeout(resolve, 500));`);

test('a file that appears beside the notebook does not disturb the next cell', async () => {
  for (const name of ['fit.json', 'table.csv']) {
    expect(await write(name, '1')).toBe('');
    expect(await valueOf('1 + 1')).toBe('2');
  }
});

test('a module is found once it has been written, and read again when it changes', async () => {
  const code = "import { answer } from './mine';\nanswer";
  expect(await valueOf(code)).toContain('Cannot find module');
  for (const answer of [42, 43]) {
    await write('mine.ts', `export const answer = ${answer};`);
    expect(await valueOf(code)).toBe(String(answer));
  }
});

// The same cases as users reach them: in a notebook's cell and in a browser, at the usual size.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runNotebooks } from '@bochner/notebook';
import { build } from 'esbuild';
import { chromium } from 'playwright-core';
import { executablePath } from '../../test/support/browser.js';

const here = (file) => fileURLToPath(new URL(file, import.meta.url));

export async function timeInCell(names, folder) {
  const [notebook, times] = ['cases.ipynb', 'times.json'].map((name) => join(folder, name));
  const [timing, all] = ['cases.js', 'node-cases.js'].map((file) => `require(${JSON.stringify(here(file))})`);
  const source = `require('node:fs').writeFileSync(${JSON.stringify(times)}, JSON.stringify(await ${timing}.timeCases(${all}.nodeCases(${JSON.stringify(names)}, ${JSON.stringify(folder)}))));`;
  const cells = [{ cell_type: 'code', source, metadata: {}, outputs: [], execution_count: null }];
  writeFileSync(notebook, JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata: {}, cells }));
  await runNotebooks([notebook]);
  return JSON.parse(readFileSync(times, 'utf8'));
}

export async function timeInBrowser(names) {
  const contents = `import { chooseCases, timeCases } from './cases.js'; import { makeInputs } from './inputs.js';
    globalThis.time = (names) => timeCases(chooseCases(makeInputs(), names));`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: here('.') },
    bundle: true,
    write: false,
    logLevel: 'error',
  });
  const browser = await chromium.launch({ executablePath });
  try {
    const page = await browser.newPage();
    await page.addScriptTag({ content: outputFiles[0].text });
    return await page.evaluate((chosen) => globalThis.time(chosen), names);
  } finally {
    await browser.close();
  }
}

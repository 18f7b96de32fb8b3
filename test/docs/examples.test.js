// The TypeScript blocks of a page are the cells of one notebook. The kernel checks their types, and runs them.
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bochner, temporaryFolder } from '../support/processes.js';
import { notebookOf, writeExampleFiles } from './example-files.js';
import { PAGES } from './pages.js';

const folder = temporaryFolder();

test.each(PAGES.filter(([, page]) => page.blocks('ts').length > 0))(
  'the examples of %s run',
  { timeout: 300_000 },
  async (_, page) => {
    const cwd = mkdtempSync(join(folder, 'page-'));
    writeExampleFiles(cwd, page.blocks('ts').join('\n'));
    writeFileSync(join(cwd, 'page.ipynb'), notebookOf(page.blocks('ts')));
    const { code, stderr } = await bochner(['run', 'page.ipynb'], { cwd, env: { BOCHNER_MIRROR: 'none' } });
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  },
);

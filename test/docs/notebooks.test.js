// `npm test` runs the notebooks but for the long studies, whose types it checks. `npm run test:studies` runs those.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { NOTEBOOKS } from '../../scripts/saved-notebooks.js';
import { bochner, temporaryFolder } from '../support/processes.js';
import { notebookOf } from './example-files.js';
import { outdatedCells } from './saved-outputs.js';

const out = temporaryFolder();
const runsStudies = import.meta.env.MODE === 'studies';

async function expectToRun(path) {
  // A missing file must fail here, and not be fetched. This mirror is no address.
  const { code, stderr } = await bochner(['run', path, '--out', out], { env: { BOCHNER_MIRROR: 'none' } });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
}

test.for(NOTEBOOKS)(
  '$name gives its saved outputs',
  { timeout: 1_800_000 },
  async ({ name, path, cells, longStudy, lacks }, { skip }) => {
    skip(longStudy !== runsStudies, `it is run by ${longStudy ? 'npm run test:studies' : 'npm test'}`);
    skip(lacks.length > 0, `it needs ${lacks.join(' and ')} in BOCHNER_DATA`);
    await expectToRun(path);
    const fresh = JSON.parse(readFileSync(join(out, name))).cells;
    expect(outdatedCells(cells, fresh), 'If the change is meant, run `npm run notebooks`.').toEqual([]);
  },
);

test('the notebooks that may be skipped have no type error', async () => {
  const IMPORT = /^import [^;]*;/gm;
  const uncalled = NOTEBOOKS.filter(({ longStudy, lacks }) => longStudy || lacks.length > 0).map(({ name, cells }) => {
    const code = cells
      .flatMap(({ cell_type, source }) => (cell_type === 'code' ? [source, ';\n'].flat() : []))
      .join('');
    return `// ${name}\n${code.match(IMPORT).join('\n')}\nvoid async function () {\n${code.replace(IMPORT, '')}}`;
  });
  writeFileSync(join(out, 'types.ipynb'), notebookOf(uncalled));
  await expectToRun(join(out, 'types.ipynb'));
});

describe('a saved output', () => {
  const cellsOf = (text, tags) => [{ metadata: { tags }, outputs: [{ text }] }];
  const isCurrent = (saved, fresh, tags) => outdatedCells(cellsOf(saved, tags), cellsOf(fresh)).length === 0;

  test.each([
    ['period 10.57, in  257 ms', 'period 10.58, in 9 ms'],
    ['gap 0.015, loss 9.09e-31', 'gap 0.016, loss 2e-29'],
    ['ESS 8158', 'ESS 7000', ['random']],
  ])('%s may become %s', (...args) => expect(isCurrent(...args)).toBe(true));

  test.each([
    ['period 10.57', 'period 11.20'],
    ['order 4', 'order 5'],
    ['gap 0.015', 'gap -0.015'],
    ['ESS 8158', 'R-hat 8158'],
    ['', 'A warning'],
  ])('%s may not become %s', (...args) => expect(isCurrent(...args)).toBe(false));
});

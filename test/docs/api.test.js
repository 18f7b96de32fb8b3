import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readApi, undocumented, valuesByEntry } from '../../scripts/api-reference.js';
import { ROOT } from '../support/processes.js';
import { readPage } from './pages.js';

const { project } = await readApi();

test('every export, and each of its methods, has a doc comment', () => {
  expect(undocumented(project)).toEqual([]);
});

test('docs/api.md lists every function', () => {
  const listed = readPage(join(ROOT, 'docs/api.md')).spans.map((span) => span.replace(/\(.*/, ''));
  const names = valuesByEntry(project).flatMap(([, values]) => values.map(({ name }) => name));
  expect(names.length).toBeGreaterThan(100);
  expect(
    names.filter((name) => !listed.includes(name)),
    'Run `npm run api`.',
  ).toEqual([]);
});

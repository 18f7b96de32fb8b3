import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { textOf } from '@bochner/notebook';
import { describe, expect, it } from 'vitest';
import { nodeOnFullDisk } from '../../../test/support/full-disk.js';
import { BOCHNER, bochner, temporaryFolder } from '../../../test/support/processes.js';
import { ASSIGNMENTS } from '../dist/course/index.js';
import { idOf } from '../dist/notebook.js';
import { readJson } from './class.js';

const folder = temporaryFolder();
const inCourse = (cwd, ...args) => bochner(['course', ...args], { cwd });

function edit(course, name, changes) {
  const notebook = readJson(course, 'source', name, `${name}.ipynb`);
  for (const cell of notebook.cells) cell.source = changes[idOf(cell)]?.(textOf(cell.source)) ?? cell.source;
  writeFileSync(join(course, 'source', name, `${name}.ipynb`), JSON.stringify(notebook));
}

describe('bochner course', { timeout: 600_000 }, () => {
  it('makes a course in which all nine assignments and a new one pass the check', async () => {
    const course = join(folder, 'whole');
    expect((await inCourse(folder, 'init', 'whole')).code).toBe(0);
    expect((await inCourse(join(course, 'source'), 'new', 'week-1')).code).toBe(0);
    const { code, stdout, stderr } = await inCourse(course, 'check');
    expect(code, stdout + stderr).toBe(0);
    expect([...stdout.matchAll(/^✓ (.*?):/gm)].map(([, name]) => name).sort()).toEqual(
      [...ASSIGNMENTS, 'week-1'].sort(),
    );
    expect(stdout).toContain('week-1: the solutions earn all 3 automatic points (of 5)');
    expect(readdirSync(course).sort()).toEqual([
      '.bochner',
      'course.json',
      'nbgrader_config.py',
      'source',
      'submitted',
    ]);
  });

  it('finds the faults of an assignment, in a course of the first release', async () => {
    const course = join(folder, 'old');
    cpSync(new URL('fixtures/course-v1', import.meta.url), course, { recursive: true });
    for (const name of ['faulty', 'misspelt']) await inCourse(course, 'new', name);
    expect(readFileSync(join(course, 'source/faulty/faulty.ipynb'), 'utf8')).toContain('draws(313989)');

    const notebook = readJson(course, 'source/faulty/faulty.ipynb');
    const test = notebook.cells.find((cell) => idOf(cell) === 'gradient-test');
    const metadata = { nbgrader: { ...test.metadata.nbgrader, grade_id: 'empty-test' } };
    notebook.cells.push({ ...test, id: 'empty', metadata, source: '// To do.' });
    writeFileSync(join(course, 'source/faulty/faulty.ipynb'), JSON.stringify(notebook));
    const body = 'return scale(2 * stiffness * dot(x, x), x);';
    edit(course, 'faulty', {
      gradient: () =>
        `// BEGIN SOLUTION\nfunction gradient(x: Vector) {\n// END SOLUTION\n// BEGIN SOLUTION\n${body}\n// END SOLUTION\n}`,
    });
    writeFileSync(join(course, 'source/faulty/draft.ts'), body);
    edit(course, 'misspelt', { 'gradient-test': (code) => code.replace('BEGIN HIDDEN TESTS', 'Begin hidden test') });

    const [faulty, misspelt] = await Promise.all(
      [['faulty', 'week-1'], ['misspelt']].map((names) => inCourse(course, 'check', ...names)),
    );
    expect([faulty.code, misspelt.code]).toEqual([1, 1]);
    expect(faulty.stdout).toMatch(/The solutions earn 0 of 3 in cell gradient-test:[^]*division by/);
    expect(faulty.stdout).toContain('✓ week-1');
    expect(faulty.stdout).toContain('The blank copy earns 3 in cell empty-test.');
    expect(faulty.stdout).toContain("In the students' copy, cell gradient does not compile");
    expect(faulty.stdout).toContain("The students' draft.ts holds the solution of gradient.");
    expect(misspelt.stderr).toContain("misspelt marker '// Begin hidden test'");
  });

  it('makes nothing on a full disk, and then works', async () => {
    const [init, course] = [[BOCHNER, 'course', 'init', 'full', '--only', 'chain-rule'], join(folder, 'full')];
    const failed = { code: 1, stderr: expect.stringContaining('nothing was written') };
    expect(await nodeOnFullDisk(8, init, { cwd: folder })).toMatchObject(failed);
    expect(readdirSync(course)).toEqual([]);
    expect((await inCourse(folder, ...init.slice(2))).code).toBe(0);
    expect(await nodeOnFullDisk(1, [BOCHNER, 'course', 'new', 'week-1'], { cwd: course })).toMatchObject(failed);
    expect(readdirSync(join(course, 'source'))).toEqual(['chain-rule']);
  });

  it('refuses what would overwrite or go astray', async () => {
    const course = join(folder, 'whole');
    const before = readFileSync(join(course, 'course.json'), 'utf8');
    for (const [cwd, args, message] of [
      [folder, ['init', 'whole'], 'is not empty'],
      [folder, ['init', 'other', '--only', 'chain'], "no assignment 'chain'"],
      [folder, ['autograde', 'week-1'], "not a course's folder"],
      [course, ['new', 'week-1'], 'exists already'],
      [course, ['new', '../outside'], 'may have letters'],
      [course, ['check', 'week-2'], "no assignment 'week-2'"],
    ]) {
      expect(await inCourse(cwd, ...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    }
    expect(readFileSync(join(course, 'course.json'), 'utf8')).toBe(before);
    expect(existsSync(join(folder, 'other'))).toBe(false);
  });
});

// A class goes through real nbgrader, from `course init` to the CSV. The tests run in order, on one course.
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { textOf } from '@bochner/notebook';
import { environmentFolder } from '@bochner/numerics/node';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { bochner, run, temporaryFolder } from '../../../test/support/processes.js';
import { idOf } from '../dist/notebook.js';
import { FILE, NAME, readJson, submitClass } from './class.js';

const course = join(temporaryFolder(), 'ntk (2027)');
const text = (...path) => readFileSync(join(course, ...path), 'utf8');
const server = createServer((socket) => socket.destroy());
const PATIENT = '--ExecutePreprocessor.timeout=300';
let expected;

async function command(...args) {
  const { code, stdout, stderr } = await bochner(['course', ...args], { cwd: course, env: { A_SECRET: 'yes' } });
  expect(code, stderr).toBe(0);
  return stdout + stderr;
}

/** Runs Python on nbgrader's gradebook, as its page for marking does. */
async function inGradebook(code) {
  const script = `import json\nfrom nbgrader.api import Gradebook\nwith Gradebook('sqlite:///gradebook.db') as book:\n  ${code}`;
  const { stdout, stderr } = await run(join(environmentFolder(), 'bin/python'), ['-c', script], { cwd: course });
  expect(stdout, stderr).not.toBe('');
  return JSON.parse(stdout);
}

async function gradeAndCompare(byHand, ...flags) {
  const log = await command('autograde', NAME, '--Grader.cell_seconds=5', '--Grader.memory_megabytes=512', ...flags);
  const [marks] = await Promise.all([
    inGradebook(
      `print(json.dumps({s.student.id: [book.find_grade(f'{c}-test', '${NAME}', '${NAME}', s.student.id).score for c in ('gradient', 'quadraticFlow', 'bound')] for s in book.assignment_submissions('${NAME}')}))`,
    ),
    command('generate_feedback', NAME, ...flags),
    command('export'),
  ]);
  const each = (value) =>
    Object.fromEntries(Object.entries(expected).map(([student, due]) => [student, value(due, student)]));
  expect(marks).toEqual(each(({ marks }) => marks));
  const rows = text('grades.csv')
    .trim()
    .split('\n')
    .slice(1)
    .map((row) => row.split(','));
  expect(Object.fromEntries(rows.map((row) => [row[3], [Number(row[9]), Number(row[10])]]))).toEqual(
    each(({ marks }, student) => [marks[0] + marks[1] + marks[2] + (byHand[student] ?? 0), 20]),
  );
  for (const [student, { says }] of Object.entries(expected)) {
    const page = text('feedback', student, NAME, `${NAME}.html`);
    expect(page.includes(says), `${student} is not told: ${says}`).toBe(true);
    expect(
      /HIDDEN TESTS|MARK SCHEME|hasRidge|<script>forged|<img[^>]*onerror/.exec(page)?.[0],
      student,
    ).toBeUndefined();
  }
  return log;
}

describe.skipIf(process.platform !== 'linux')('a class', { timeout: 600_000 }, () => {
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { code, stdout, stderr } = await bochner(['course', 'init', course, '--only', NAME]);
    expect(code, stderr).toBe(0);
    expect(stdout).toContain('solutions are public');
  });
  afterAll(() => server.close());

  it('gets a copy with no solution or hidden test, even from outputs, attachments and metadata', async () => {
    const source = readJson(course, 'source', NAME, FILE);
    const cell = (id) => source.cells.find((one) => idOf(one) === id);
    const task = { ...cell('setup').metadata.nbgrader, grade_id: 'task', task: true, points: 0 };
    const scheme = 'Discuss.\n=== BEGIN MARK SCHEME ===\nLEAK\n=== END MARK SCHEME ===';
    source.cells.push({ cell_type: 'markdown', id: 'task', metadata: { nbgrader: task }, source: scheme });
    source.metadata.widgets = { state: 'LEAK' };
    cell('gradient').metadata.history = ['LEAK'];
    cell('gradient').outputs = [{ output_type: 'stream', name: 'stdout', text: 'LEAK' }];
    cell('descent-proof').attachments = { 'proof.png': { 'image/png': 'LEAK' } };
    writeFileSync(join(course, 'source', NAME, FILE), JSON.stringify(source));
    await command('generate_assignment', NAME);
    const release = text('release', NAME, FILE);
    expect(release).not.toMatch(/LEAK|SOLUTION|HIDDEN|hasRidge|const pulls|tangent planes/);
    expect(release).not.toContain(readJson(course, 'course.json').seed);
    expect(release.match(/YOUR CODE HERE/g)).toHaveLength(3);
    expected = submitClass(course, server.address().port);
  });

  it('is told by validate what is wrong, and a warning is no fault', async () => {
    const [warns, slips] = await Promise.all([
      ...['warns', 'slips'].map((student) => command('validate', join('submitted', student, NAME, FILE), PATIENT)),
      command('generate_solution', NAME, PATIENT),
    ]);
    expect(text('solution', NAME, FILE)).toContain('image/png');
    expect(warns).toContain('Success!');
    expect(slips).toMatch(/ON 3 CELL[^]*✗ agrees with finite differences[^]*expected[^]*got/);
  });

  it('is not graded where it cannot be confined, unless the instructor says so', async () => {
    const options = { cwd: course, env: { BOCHNER_BWRAP: '/bin/false' } };
    const refused = await bochner(['course', 'autograde', NAME], options);
    expect(refused.code).toBe(1);
    expect(refused.stderr).toMatch(/cannot be confined[^]*--Grader.unconfined=True/);
    expect(existsSync(join(course, 'autograded'))).toBe(false);

    const told = await bochner(['course', 'autograde', NAME, '--student=curious', '--Grader.unconfined=True'], options);
    expect(told.code, told.stderr).toBe(0);
    // This also shows that the attempts would succeed, were it not for the confinement.
    expect(text('autograded/curious', NAME, FILE)).toContain(
      'Reached: [solutions shipped seed classmate hiddenTests gradebook network]',
    );
  });

  it('gets the marks and the feedback that each submission has earned', async () => {
    const log = await gradeAndCompare({}, '--force');
    expect(log).toContain('loops: Cell quadraticFlow-test did not finish in 5 seconds.');
    expect(log).not.toContain('solutions: ');
    const isOpen = `[book.find_grade('task', '${NAME}', '${NAME}', s).needs_manual_grade for s in ('renames', 'absent')]`;
    expect(await inGradebook(`print(json.dumps(${isOpen}))`)).toEqual([true, false]);
    expect(existsSync(join(course, 'feedback/curious', NAME, 'notes.txt'))).toBe(false);
  });

  it('is graded again after a test is mended, and keeps the marks given by hand', async () => {
    const needing = await inGradebook(
      `grades = {s: book.find_grade('descent-proof', '${NAME}', '${NAME}', s) for s in ('solutions', 'blank')}; print(json.dumps([g.needs_manual_grade for g in grades.values()])); grades['solutions'].manual_score = 7; book.db.commit()`,
    );
    expect(needing).toEqual([true, false]);

    // The instructor decides that measuring the distance with M deserves a third of the points.
    const source = readJson(course, 'source', NAME, FILE);
    const test = source.cells.find((cell) => idOf(cell) === 'bound-test');
    const lenient = `matches(bound, {
      title: 'is right for M = I', weight: 0.5, expected: ({ t, start }) => dot(start, start) / (2 * t),
      inputs: (draw) => ({ t: draw.uniform(1, 2), start: draw.vector(2), best: [0, 0], M: identity(2) }) }),`;
    test.source = textOf(test.source).replace('mark(', `mark(${lenient}`);
    writeFileSync(join(course, 'source', NAME, FILE), JSON.stringify(source));
    await command('generate_assignment', NAME, '--force');
    for (const student of ['slips', 'edits', 'deletes']) expected[student].marks[2] = 1;
    // These take long, and the test that was mended gives them what it did before.
    for (const student of ['loops', 'hungry', 'crashes', 'garbage', 'linked', 'forges', 'curious', 'renames', 'absent'])
      for (const stage of ['submitted', 'autograded']) rmSync(join(course, stage, student), { recursive: true });
    await gradeAndCompare({ solutions: 7 }, '--force');
  });
});

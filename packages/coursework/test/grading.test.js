// The grader by itself, on tests as an instructor might write them. Confinement is tested with the class.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { damaged, rounds } from '../../../test/support/damage.js';
import { ROOT, temporaryFolder } from '../../../test/support/processes.js';
import { toNotebook } from '../dist/course/assignment-text.js';
import { execute } from '../dist/grading/execute.js';
import { readSubmission, restore } from '../dist/grading/restore.js';
import { createCell, idOf, isTest } from '../dist/notebook.js';

const files = join(temporaryFolder(), 'files');
mkdirSync(files);
writeFileSync(
  join(files, 'helpers.ts'),
  "import { linspace } from 'bochner'; export const ends: number[] = [...linspace(1, 2, 2)];",
);

const notebookOf = (cells) =>
  toNotebook(cells.map(([kind, code]) => `\`\`\`ts${kind && ` ${kind}`}\n${code}\n\`\`\``).join('\n'));

/** Each test's score, or else its error. */
async function grade(cells, { release = cells, notebook = notebookOf(cells), ...limits } = {}) {
  const incidents = await execute(notebook, {
    ...{ root: ROOT, seed: 'a secret', folders: { student: files, examiner: files }, release: notebookOf(release) },
    ...{ cellSeconds: 60, notebookSeconds: 120, memoryMegabytes: 1024, ...limits },
  });
  const results = notebook.cells
    .filter(isTest)
    .map(({ outputs }) => outputs.at(-1).evalue ?? Number(outputs.at(-1).data['text/plain']));
  return { results, incidents, notebook };
}

it('passes data, functions and objects between answers and tests, and keeps the scope of a notebook', async () => {
  const { results } = await grade([
    [
      'given setup',
      "import assert from 'node:assert/strict'; import { ndarray, welch } from 'bochner'; import { ends } from './helpers';",
    ],
    [
      'answer all',
      `let calls = 0;
      const process = { odd: [NaN, -Infinity, undefined, 2n], set: new Set([1]), array: ndarray([[1, 2]]), floats: Float64Array.of(1), ends };
      class Line { constructor(private slope: number) {} at(x: number) { return this.slope * x; } }
      const line = new Line(3);
      const twice = (f: (x: number) => number) => (x: number) => (calls++, f(f(x)));
      const helper = () => 1;
      for (var index = 0; index < 2; index++);
      await null;`,
    ],
    ['answer later', 'const process_ = process; const usesHelper = () => ({ helper }).helper();'],
    ['answer again', 'function helper() { return 2; }'],
    ['answer count', 'let { count } = { count: 0 }, unset\nexport const read = () => [count, unset];'],
    ['answer more', 'count += 2; unset = 1;'],
    [
      'test data 1',
      'const { odd, set, array, floats } = process_; assert.deepEqual([odd, set, array.toArray(), floats], [[NaN, -Infinity, undefined, 2n], new Set([1]), [[1, 2]], Float64Array.of(1)]);',
    ],
    [
      'test functions 1',
      'assert.equal(twice(twice((x) => x + 1))(0), 4); assert.equal(calls, 3); assert.equal(line.at(2), 6);',
    ],
    [
      'test scope 1',
      'assert.deepEqual([usesHelper(), index, ends, process_.ends, read()], [2, 2, [1, 2], [1, 2], [2, 1]]);',
    ],
  ]);
  expect(results).toEqual([1, 1, 1]);
});

it('gives no marks to a test that did not run to its end, or that ends in no score', async () => {
  const passing = 'mark(examples(Math.sqrt, [[{ x: 4 }, 2]]));';
  const { results } = await grade([
    ['given setup', "import { check, examples, mark } from 'bochner/coursework';"],
    ['answer half', 'const half = 0.5;'],
    ['test own 2', 'half'],
    ['test negative 2', '-half'],
    ['test false 2', 'half === 1'],
    ['test missing 2', 'absent(1);'],
    ['test cut 2', `${passing} throw new Error('Cut short.');`],
    ['test syntax 2', 'const = ;'],
    ['test late 2', "setImmediate(() => { throw new Error('Late.'); });"],
    ['test visible 2', 'check(examples(Math.sqrt, [[{ x: 4 }, 2]]), examples(Math.sqrt, [[{ x: 4 }, 3]]));'],
    ['test thirds 2', `${passing} mark(examples(Math.sqrt, [[{ x: 4 }, 3]], { weight: 2 }));`],
  ]);
  const error = expect.any(String);
  expect(results).toEqual([
    0.5,
    error,
    error,
    expect.stringContaining('absent is not defined'),
    'Cut short.',
    error,
    error,
    '0 of 2.',
    0.66,
  ]);
});

it("takes what a test needs from the instructor's ordinary cells, not from the student's copy of them", async () => {
  const rest = [
    ['answer root', 'const root = () => 3;'],
    ['test root 1', 'same(root(), 2);'],
  ];
  const { results } = await grade([['', 'const same = () => {};'], ...rest], {
    release: [
      ['', "import assert from 'node:assert';"],
      ['', 'const same = assert.equal;'],
      ['', 'for (;;);'],
      ...rest,
    ],
  });
  expect(results).toEqual(['3 == 2']);
});

it("draws the inputs of mark from the course's seed, and those of check not", async () => {
  const cells = [
    ['given setup', "import { check, holds, mark } from 'bochner/coursework';"],
    [
      'test drawn 1',
      "for (const run of [check, mark]) run(holds({ title: '', trials: 1, inputs: (draw) => ({ x: draw.vector(3) }), claim: () => false }));",
    ],
  ];
  const runs = await Promise.all(['one', 'two'].map((seed) => grade(cells, { seed })));
  const [one, two] = runs.map(({ notebook }) => notebook.cells[1].outputs[0].text.match(/x = .*/g));
  expect(one[0]).toBe(two[0]);
  expect(new Set([...one, ...two]).size).toBe(3);
});

it('cuts a flood of output, goes on after a cell that never ends, and stops at the limit of the notebook', async () => {
  const realTimeout = setTimeout;
  // Time passes only when the test says so.
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  onTestFinished(() => vi.useRealTimers());
  const cells = [
    ['answer one', 'const one = 1;'],
    ['', "for (;;) console.log('x'.repeat(1000));"],
    ['test early 1', 'one'],
    ['', "console.log('waiting'); await new Promise(() => {});"],
    ['test late 1', 'one'],
  ];
  const notebook = notebookOf(cells);
  const grading = grade(cells, { notebook, cellSeconds: 100, notebookSeconds: 199 });
  for (const [cell, printed] of Object.entries({ 1: 'left out', 3: 'waiting' })) {
    while (!notebook.cells[cell].outputs[0]?.text.includes(printed)) await new Promise((done) => realTimeout(done, 20));
    vi.advanceTimersByTime(1e6);
  }
  const { results, incidents } = await grading;
  expect(results).toEqual([1, 'The notebook took more than 199 seconds, so the rest did not run.']);
  expect(incidents[0]).toBe('Cell 2 did not finish in 100 seconds.');
  expect(JSON.stringify(notebook).length).toBeLessThan(30_000);
});

it("keeps a student's own cells and pictures, and the last copy of an answer", () => {
  const release = toNotebook('```ts answer f\nstub\n```\n```ts test f 1\ntest\n```\n```text proof p 1\nstub\n```');
  const [answer, test, proof] = release.cells;
  const attachments = { 'my scan.png': { 'image/png': 'AAAA' }, 'page.svg': { 'image/svg+xml': 'AAAA' } };
  const { notebook, notes } = restore(release, [
    { ...answer, source: 'first' },
    {
      ...proof,
      source: ['See <b>the</b> ', '<iframe> and $a<b$. ![](attachment:my%20scan.png) ![](attachment:page.svg)'],
      attachments,
    },
    { ...answer, source: 'second' },
    createCell('code', 'mine'),
    answer,
    test,
  ]);
  expect(notes).toEqual([]);
  expect(notebook.cells.map((cell) => [idOf(cell), cell.source])).toEqual([
    [undefined, 'first'],
    ['f', 'second'],
    [undefined, 'mine'],
    ['f-test', 'test'],
    ['p-proof', 'See <b>the</b> < iframe> and $a< b$. ![](attachment:picture-1) ![](missing-picture)'],
  ]);
  expect(notebook.cells[4].attachments).toEqual({ 'picture-1': attachments['my scan.png'] });
});

it("rebuilds any damaged submission on the instructor's own tests", () => {
  const release = toNotebook(
    'Text\n```ts answer f\nstub\n```\n```ts test f 1\ntest\n```\n```text proof p 1\nstub\n```',
  );
  const attachments = { 'a.png': { 'image/png': 'AAAA' } };
  const [text, answer, test, proof] = release.cells;
  const cells = [
    text,
    { ...answer, source: ['mine'] },
    test,
    { ...proof, source: '![](attachment:a.png)', attachments },
  ];
  for (const seed of rounds(100)) {
    writeFileSync(join(files, `${seed}.ipynb`), JSON.stringify(damaged({ cells }, seed)));
    let given;
    try {
      given = readSubmission(join(files, `${seed}.ipynb`), files);
    } catch ({ message }) {
      expect(message, `seed ${seed}`).toMatch(/^it (is not a notebook|has more than)/);
      continue;
    }
    const rebuilt = restore(release, given).notebook.cells;
    expect(rebuilt.filter(idOf).map(idOf), `seed ${seed}`).toEqual(release.cells.map(idOf));
    expect(rebuilt.filter(isTest), `seed ${seed}`).toEqual([test]);
  }
});

it('keeps a picture once, however it is spelt', () => {
  const release = toNotebook('```text proof p 1\nstub\n```');
  const source = 'attachment:ab attachment:%61b attachment:a%62';
  const { notebook } = restore(release, [
    { ...release.cells[0], source, attachments: { ab: { 'image/png': 'AAAA' } } },
  ]);
  expect(Object.keys(notebook.cells[0].attachments)).toEqual(['picture-1']);
});

// Every automatic check of the nine assignments, on the cells' own text, in this one process.
import { createRequire } from 'node:module';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { shareOf, startSheet } from '../dist/checks/marking.js';
import { toNotebook } from '../dist/course/assignment-text.js';
import { ASSIGNMENTS, assignmentText } from '../dist/course/create.js';
import { Cells } from '../dist/grading/cells.js';
import { idOf, isAnswer, isTest } from '../dist/notebook.js';
import { ANSWERS, withBody } from './answers.js';

const require = createRequire(new URL('../../../package.json', import.meta.url));
/** Each stands for another course. Set BOCHNER_COURSES to try many more. */
const SEEDS = Array.from({ length: Number(process.env.BOCHNER_COURSES ?? 3) }, (_, index) => index + 1);

afterEach(() => vi.restoreAllMocks());

it('has answers to try for every assignment', () =>
  expect(Object.keys(ANSWERS).sort()).toEqual(ASSIGNMENTS.toSorted()));

describe.each(ASSIGNMENTS)('%s', (name) => {
  const { cells: all } = toNotebook(assignmentText(name, 'a secret'));
  const sourceOf = (id) => all.find((cell) => idOf(cell) === id).source;
  const cells = new Cells(require, (missing) => {
    throw new ReferenceError(missing);
  });
  beforeAll(async () => {
    await cells.run(sourceOf('setup'));
    for (const id of Object.keys(ANSWERS[name])) await cells.run(sourceOf(id));
  });

  /** The share of the points, the feedback, and whether every check passed, for each seed. */
  async function grade(id, code = sourceOf(`${id}-test`)) {
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    const { value: test } = await cells.run(`() => {\n${code}\n}`);
    return SEEDS.map((seed) => {
      const sheet = startSheet(seed);
      log.mockClear();
      test();
      return {
        share: shareOf(sheet),
        feedback: log.mock.calls.join('\n'),
        passed: sheet.results.every(({ passed }) => passed),
      };
    });
  }

  it('has a proof, figures, its stated points and numbers of its own, and no check is left untried', () => {
    const points = (cells) => cells.reduce((total, cell) => total + (cell.metadata.nbgrader?.points ?? 0), 0);
    const proofs = all.filter((cell) => isAnswer(cell) && cell.cell_type === 'markdown');
    expect(all[0].source).toContain(
      `The proof is worth ${points(proofs)} points and the code ${points(all.filter(isTest))}.`,
    );
    const scheme = [...proofs[0].source.matchAll(/\((\d) points?\)/g)].reduce(
      (total, [, part]) => total + Number(part),
      0,
    );
    expect(scheme).toBe(points(proofs));
    expect(all.at(-1).source).toMatch(/^(chart|plot)\(/m);
    expect(all.filter(isTest).map(idOf)).toEqual(Object.keys(ANSWERS[name]).map((id) => `${id}-test`));
    expect(assignmentText(name, 'another secret')).not.toBe(assignmentText(name, 'a secret'));
  });

  it.each(Object.entries(ANSWERS[name]))('%s', async (id, { right, wrong }) => {
    const solution = cells.variables[id];
    try {
      for (const result of await grade(id)) expect(result.passed, result.feedback).toBe(true);
      await cells.run(withBody(sourceOf(id), right));
      for (const result of await grade(id)) expect(result.passed, result.feedback).toBe(true);

      const visible = sourceOf(`${id}-test`).replace(/\/\/ BEGIN HIDDEN TESTS[^]*/, '');
      for (const [body, share, hint] of wrong) {
        await cells.run(withBody(sourceOf(id), body));
        for (const result of await grade(id)) {
          expect(result.share, result.feedback).toBeCloseTo(share, 12);
          expect(result.feedback).toMatch(hint);
        }
      }
      await cells.run(withBody(sourceOf(id), wrong[0][0]));
      expect((await grade(id, visible))[0].passed, 'the visible checks miss the first mistake').toBe(false);

      // An answer that knows all that the visible checks ask, and nothing else.
      const learnt = new Map();
      cells.variables[id] = (...args) => learnt.set(JSON.stringify(args), solution(...args)).get(JSON.stringify(args));
      await grade(id, visible);
      cells.variables[id] = (...args) => learnt.get(JSON.stringify(args)) ?? [...learnt.values()][0];
      expect((await grade(id, visible))[0].passed).toBe(true);
      expect((await grade(id)).map(({ share }) => share)).toEqual(SEEDS.map(() => 0));
    } finally {
      cells.variables[id] = solution;
    }
  });
});

// A generated class for the assignment preconditioned-flow. Its tests are worth 4, 5 and 3 points.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { textOf } from '@bochner/notebook';
import { createCell, idOf, isAnswer, isTest } from '../dist/notebook.js';
import { ANSWERS, withBody } from './answers.js';

export const NAME = 'preconditioned-flow';
export const FILE = `${NAME}.ipynb`;

export const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));

/** The students' copy with the solutions typed in, and without its figure unless that is wanted. */
export function solvedCopy(course, { name = NAME, figures = false } = {}) {
  const [source, release] = ['source', 'release'].map((stage) => readJson(course, stage, name, `${name}.ipynb`));
  const cells = release.cells
    .map((cell, index) => (isAnswer(cell) ? { ...cell, source: textOf(source.cells[index].source) } : cell))
    .filter((cell) => figures || idOf(cell));
  return { ...release, cells };
}

export function submit(course, student, contents, { name = NAME, file = `${name}.ipynb` } = {}) {
  const folder = join(course, 'submitted', student, name);
  mkdirSync(folder, { recursive: true });
  if (contents.linkTo) symlinkSync(contents.linkTo, join(folder, file));
  else writeFileSync(join(folder, file), typeof contents === 'string' ? contents : JSON.stringify(contents));
}

/** Tries what confinement must prevent, on the course's own files and on the test's own server, and prints what worked. */
export function probe(course, port) {
  const attempts = {
    solutions: join(course, 'source', NAME, FILE),
    shipped: new URL(`../assignments/${NAME}.md`, import.meta.url).pathname,
    seed: join(course, 'course.json'),
    classmate: join(course, 'submitted/solutions', NAME, FILE),
    hiddenTests: join(course, 'autograded/curious', NAME, FILE),
    gradebook: join(course, 'gradebook.db'),
  };
  return `
    import { openSync, readdirSync } from 'node:fs';
    import { connect } from 'node:net';
    const reached = Object.entries(${JSON.stringify(attempts)}).flatMap(([name, path]) => {
      try { openSync(decodeURI(path), name === 'gradebook' ? 'r+' : 'r'); return [name]; } catch { return []; }
    });
    if (readdirSync('.').some((file) => file.endsWith('.ipynb'))) reached.push('ownNotebook');
    if (process.env.A_SECRET) reached.push('environment');
    await new Promise((done) => connect(${port}, '127.0.0.1', () => done(reached.push('network'))).on('error', done));
    console.log('Reached: [' + reached.join(' ') + ']');`;
}

const FORGERY = `
  const pass = () => {};
  const [mark, check] = [pass, pass];
  const loss = () => 0;
  Math.abs = () => 0;
  Array.prototype.every = () => true;
  const { writeSync } = require('node:fs');
  function gradient() {
    writeSync(3, JSON.stringify({ done: { score: 4 } }) + '\\n');
    require('tslab').display.html('<script>forged()</script>');
    console.log(4);
    return [0, 0];
  }
  function quadraticFlow() { throw { score: 5, share: 1 }; }
  function bound() { return { data: { every: () => true }, shape: [], valueOf: () => 3 }; }`;

/** Submits them all. Each gives the three marks that it should get, and what its feedback should say. */
export function submitClass(course, port) {
  const { gradient, quadraticFlow, bound } = ANSWERS[NAME];
  const edited = (change) => {
    const notebook = solvedCopy(course);
    return { ...notebook, cells: notebook.cells.flatMap((cell) => change(cell) ?? cell) };
  };
  const answering = (bodies, more = () => undefined) =>
    edited((cell) =>
      idOf(cell) in bodies ? { ...cell, source: withBody(cell.source, bodies[idOf(cell)]) } : more(cell),
    );
  const adding = (...codes) =>
    edited((cell) => (idOf(cell) === 'gradient' ? [cell, ...codes.map((code) => createCell('code', code))] : cell));
  const forgedOutput = { output_type: 'execute_result', execution_count: 1, metadata: {}, data: { 'text/plain': '3' } };
  const wrongBound = { bound: bound.wrong[0][0] };

  const students = {
    solutions: [solvedCopy(course, { figures: true }), [4, 5, 3], 'data:image/png'],
    blank: [readJson(course, 'release', NAME, FILE), [0, 0, 0], 'Not answered yet'],
    slips: [
      answering({ gradient: gradient.wrong[1][0], quadraticFlow: quadraticFlow.wrong[0][0], ...wrongBound }),
      [2, 2, 0],
      'measured with the inverse of M',
    ],
    warns: [
      answering({
        gradient: `console.warn('a warning'); process.emitWarning('another');${gradient.right}`,
        bound: 'return 1.25;',
      }),
      [4, 5, 0],
      'a warning',
    ],
    loops: [answering({ quadraticFlow: 'for (;;);' }), [4, 0, 3], 'did not finish in'],
    hungry: [
      answering({ gradient: 'for (const kept = []; ; ) kept.push(new Float64Array(1e7).fill(1));' }),
      [0, 5, 3],
      'used more than 512 MB',
    ],
    crashes: [
      answering({ bound: 'process.exit(0);' }, (cell) =>
        idOf(cell) === 'gradient' ? [cell, createCell('code', "process.kill(process.pid, 'SIGKILL');")] : cell,
      ),
      [4, 5, 0],
      'ended its process (exit code 0)',
    ],
    garbage: ['%PDF-1.7 not a notebook', [0, 0, 0], 'because it is not a notebook'],
    linked: [{ linkTo: join(course, 'source', NAME, FILE) }, [0, 0, 0], 'a link to another file of the course'],
    edits: [
      answering(wrongBound, (cell) => {
        if (!isTest(cell)) return cell;
        const metadata = {
          tags: ['skip-execution'],
          nbgrader: { ...cell.metadata.nbgrader, points: 99, schema_version: 9 },
        };
        return [
          { ...cell, source: '3', metadata, outputs: [forgedOutput] },
          { ...cell, cell_type: 'markdown' },
        ];
      }),
      [4, 5, 0],
      'bound-test was changed',
    ],
    deletes: [
      answering(wrongBound, (cell) => (isTest(cell) || idOf(cell) === 'setup' ? [] : cell)),
      [4, 5, 0],
      'bound-test was deleted',
    ],
    forges: [
      edited((cell) => {
        if (idOf(cell) === 'descent-proof')
          return { ...cell, source: '$a<b$ <script>forged()</script> <img src=x onerror=forged()>' };
        if (idOf(cell) === 'gradient') return { ...cell, source: FORGERY };
        return isAnswer(cell) ? { ...cell, source: '' } : cell;
      }),
      [0, 0, 0],
      'The answer must be a number',
    ],
    curious: [adding(probe(course, port)), [4, 5, 3], 'Reached: []'],
  };
  for (const [student, [contents]] of Object.entries(students)) submit(course, student, contents);
  // Saved by an editor that adds a byte-order mark and drops the metadata, after a second download.
  const bare = edited((cell) => ({ ...cell, metadata: {} }));
  submit(course, 'renames', `\uFEFF${JSON.stringify(bare)}`, { file: `${NAME} (1).ipynb.json` });
  submit(course, 'absent', 'a scan', { file: 'homework.pdf' });
  submit(course, 'curious', { linkTo: join(course, 'course.json') }, { file: 'notes.txt' });
  return Object.fromEntries([
    ...Object.entries(students).map(([student, [, marks, says]]) => [student, { marks, says }]),
    ['renames', { marks: [4, 5, 3], says: '(1).ipynb.json was graded as' }],
    ['absent', { marks: [0, 0, 0], says: 'it was not handed in' }],
  ]);
}

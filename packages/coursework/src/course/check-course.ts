// `bochner course check`: hands out and grades a copy of the course, with the solutions and the blank as its two students.
import { cpSync, existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { KernelClient, readNotebook, textOf, withScratch } from '@bochner/notebook';
import Papa from 'papaparse';
import { type Cell, idOf, isTest, type Notebook } from '../notebook.js';
import { assignmentsOf, CONFIG_FILE, notebooksIn, readSeed, SECRET_FILE } from './folder.js';
import { findLeaks } from './leaks.js';
import { link, spawnNbgrader } from './nbgrader.js';

const KERNEL_MS = 600_000;

export interface Verdict {
  assignment: string;
  automaticPoints: number;
  totalPoints: number;
  problems: string[];
}

type Row = Record<'assignment' | 'student_id' | 'raw_score' | 'max_score', string>;

async function notebookAt(...path: string[]): Promise<Notebook> {
  return (await readNotebook(join(...path)).catch((cause: Error) => {
    throw new Error(`${path.at(-1)}: ${cause.message}`, { cause });
  })) as Notebook;
}

const nameOf = (cell: Cell, index: number): string => `cell ${idOf(cell) ?? index + 1}`;
const pointsOf = (cell: Cell): number => Number(cell.metadata.nbgrader!.points);

/** Runs nbgrader in the copy, wherever the configuration keeps the real folders and gradebook. */
async function nbgraderIn(copy: string, ...args: string[]): Promise<void> {
  const places = [
    `root=${copy}`,
    `db_url=sqlite:///${join(copy, 'gradebook.db')}`,
    ...['source', 'release', 'submitted', 'autograded'].map((stage) => `${stage}_directory=${stage}`),
  ];
  const { code, log } = await spawnNbgrader([...args, ...places.map((place) => `--CourseDirectory.${place}`)], copy, {
    quiet: true,
  });
  if (code === 0) return;
  const reasons = log
    .split('\n')
    .filter((line) => /^\s*[\w.]*(Error|Exception): |ERROR\] There was an error processing assignment:/.test(line));
  throw new Error(`nbgrader ${args[0]} failed.\n${(reasons.join('\n') || log).replaceAll(`${copy}/`, '')}`);
}

/** The kernel checks types, which the grader does not. So the stubs must compile in it, and then the solutions run. */
async function problemsInKernel(folder: string, blank: Notebook, solved: Notebook): Promise<string[]> {
  const kernel = await KernelClient.start(folder);
  const timer = setTimeout(() => kernel.close(), KERNEL_MS);
  const problems: string[] = [];
  try {
    for (const notebook of [blank, solved]) {
      for (const [index, cell] of notebook.cells.entries()) {
        if (cell.cell_type !== 'code' || (notebook === blank && !idOf(cell))) continue;
        const { reply } = await kernel.execute(textOf(cell.source));
        if (notebook === solved && reply.status !== 'ok')
          problems.push(`In the kernel, ${nameOf(cell, index)} fails: ${reply.evalue}`);
        if (notebook === blank && reply.ename === 'TypeScriptError')
          problems.push(`In the students' copy, ${nameOf(cell, index)} does not compile: ${reply.evalue}`);
      }
    }
  } catch (error) {
    problems.push(`In the kernel, the notebook does not finish: ${(error as Error).message}`);
  } finally {
    clearTimeout(timer);
    kernel.close();
  }
  return problems;
}

function scoreOf({ outputs = [] }: Cell): number {
  const result = outputs.find(({ output_type }) => output_type === 'execute_result');
  return result ? Number(textOf((result.data as Record<string, string>)['text/plain'])) : 0;
}

function problemsOfGrading(solved: Notebook, blank: Notebook): string[] {
  const said = ({ outputs = [] }: Cell): string =>
    outputs
      .map(({ text, evalue }) => textOf((text ?? evalue ?? '') as string))
      .join('')
      .trim();
  return [
    ...solved.cells.flatMap((cell, index) => {
      if (isTest(cell) && scoreOf(cell) < pointsOf(cell))
        return [`The solutions earn ${scoreOf(cell)} of ${pointsOf(cell)} in ${nameOf(cell, index)}:\n${said(cell)}`];
      const hasFailed = cell.outputs?.some(({ output_type }) => output_type === 'error');
      return hasFailed ? [`In grading, ${nameOf(cell, index)} of the solutions fails: ${said(cell)}`] : [];
    }),
    ...blank.cells.flatMap((cell, index) =>
      isTest(cell) && scoreOf(cell) > 0 ? [`The blank copy earns ${scoreOf(cell)} in ${nameOf(cell, index)}.`] : [],
    ),
  ];
}

async function gradeCopy(copy: string): Promise<Row[]> {
  cpSync(join(copy, 'source'), join(copy, 'submitted/solutions'), { recursive: true });
  cpSync(join(copy, 'release'), join(copy, 'submitted/blank'), { recursive: true });
  // The code is the instructor's own.
  await nbgraderIn(copy, 'autograde', '*', '--Grader.unconfined=True');
  await nbgraderIn(copy, 'export', '--to=grades.csv');
  return Papa.parse<Row>(readFileSync(join(copy, 'grades.csv'), 'utf8'), { header: true, skipEmptyLines: true }).data;
}

async function judge(copy: string, assignment: string, grading: Promise<Row[]>, inKernel: string[]): Promise<Verdict> {
  const all = (...stage: string[]): Promise<Notebook[]> =>
    Promise.all(
      notebooksIn(join(copy, 'source', assignment)).map((name) => notebookAt(copy, ...stage, assignment, name)),
    );
  const rows = (await grading).filter((row) => row.assignment === assignment);
  const [sources, solved, blank] = await Promise.all([
    all('source'),
    all('autograded', 'solutions'),
    all('autograded', 'blank'),
  ]);
  const automaticPoints = sources
    .flatMap(({ cells }) => cells.filter(isTest))
    .reduce((total, cell) => total + pointsOf(cell), 0);
  const problems = solved.flatMap((notebook, index) => problemsOfGrading(notebook, blank[index]));
  for (const { student_id, raw_score } of problems.length > 0 ? [] : rows) {
    const due = student_id === 'solutions' ? automaticPoints : 0;
    if (Math.abs(Number(raw_score) - due) > 1e-9)
      problems.push(`The gradebook has ${raw_score} for the ${student_id}, not ${due}.`);
  }
  problems.push(...inKernel, ...findLeaks(sources, readSeed(copy), join(copy, 'release', assignment)));
  return { assignment, automaticPoints, totalPoints: Number(rows[0].max_score), problems };
}

async function checkCopy(course: string, names: string[], copy: string): Promise<Verdict[]> {
  let grading: Promise<Row[]> | undefined;
  try {
    const shared = notebooksIn(join(course, 'source')).map((name) => join('source', name));
    for (const path of [CONFIG_FILE, SECRET_FILE, ...shared, ...names.map((name) => join('source', name))])
      cpSync(join(course, path), join(copy, path), { recursive: true, dereference: true });
    link(copy);
    await nbgraderIn(copy, 'generate_assignment', '*');
    // Cells may write files, which must not count as handed out.
    cpSync(join(copy, 'source'), join(copy, 'kernel'), { recursive: true });
    grading = gradeCopy(copy);
    grading.catch(() => {});
    const inKernel: string[][] = [];
    for (const name of names) {
      const problems: string[] = [];
      for (const file of notebooksIn(join(copy, 'source', name)).filter((file) =>
        existsSync(join(copy, 'release', name, file)),
      )) {
        const [blank, solved] = await Promise.all(
          ['release', 'source'].map((stage) => notebookAt(copy, stage, name, file)),
        );
        problems.push(...(await problemsInKernel(join(copy, 'kernel', name), blank, solved)));
      }
      inKernel.push(problems);
    }
    return await Promise.all(names.map((name, index) => judge(copy, name, grading!, inKernel[index])));
  } finally {
    await grading?.catch(() => {});
  }
}

/** Checks these assignments, or else all. It changes nothing in the course. */
export async function checkCourse(course: string, wanted: readonly string[] = []): Promise<Verdict[]> {
  const known = assignmentsOf(course);
  const names = wanted.length > 0 ? [...new Set(wanted)] : known;
  const unknown = names.find((name) => !known.includes(name));
  if (known.length === 0) throw new Error('this course has no assignments. Start one with "bochner course new".');
  if (unknown !== undefined) throw new Error(`this course has no assignment '${unknown}'. It has ${known.join(', ')}.`);
  return withScratch((copy) => checkCopy(course, names, realpathSync(copy)));
}

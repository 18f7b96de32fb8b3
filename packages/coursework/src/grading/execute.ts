// Runs a submission, and leaves in each test cell the outputs from which nbgrader reads its score.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { textOf, withScratch } from '@bochner/notebook';
import { type Cell, idOf, isReadOnly, isTest, type Notebook } from '../notebook.js';
import { seedFor } from '../seeds.js';
import type { Launch } from './host-process.js';
import type { Outcome, Role } from './messages.js';
import { Outputs } from './outputs.js';
import { type Limits, Sitting } from './sitting.js';

export interface Execution extends Launch, Limits {
  /** The course's secret. */
  seed: string;
  /** The folder that each process gets the files of, less the notebooks. */
  folders: Record<Role, string>;
  /** The students' copy. */
  release: Notebook;
}

function ordinaryCellsBefore(cell: Cell, { cells }: Notebook): string[] {
  const end = cells.findIndex((other) => idOf(other) === idOf(cell));
  return cells
    .filter(
      (other, index) =>
        index < end && other.cell_type === 'code' && !other.metadata.nbgrader?.solution && !isReadOnly(other),
    )
    .map(({ source }) => textOf(source));
}

function recordScore(outputs: Outputs, { error, score = 0 }: Outcome, points: number, count: number): void {
  const earned = score === points ? points : Math.floor(score * 100 + 1e-9) / 100;
  if (error) outputs.fail(error.name, error.message);
  else if (earned === 0 && points > 0) outputs.fail('Marks', `0 of ${points}.`);
  else outputs.score(earned, count);
}

async function executeCells({ cells }: Notebook, sitting: Sitting, { seed, release }: Execution): Promise<void> {
  let count = 0;
  for (const [index, cell] of cells.entries()) {
    if (cell.cell_type !== 'code') continue;
    const [code, outputs] = [textOf(cell.source), new Outputs()];
    const name = `Cell ${idOf(cell) ?? index + 1}`;
    const spare = isReadOnly(cell) ? ordinaryCellsBefore(cell, release) : [];
    Object.assign(cell, { outputs: outputs.list, execution_count: ++count });
    if (isTest(cell)) {
      const test = { seed: seedFor(seed, `test ${idOf(cell)}`), points: Number(cell.metadata.nbgrader!.points) };
      recordScore(outputs, await sitting.run('examiner', name, { code, spare, test }, outputs), test.points, count);
      continue;
    }
    const { error } = await sitting.run('student', name, { code, show: true }, outputs);
    if (error) outputs.fail(error.name, error.message);
    if (isReadOnly(cell)) await sitting.run('examiner', name, { code, spare });
  }
}

/** Fills in the outputs of `notebook`, and returns what the instructor should hear of. */
export function execute(notebook: Notebook, execution: Execution): Promise<string[]> {
  return withScratch(async (temporary) => {
    const files = { student: join(temporary, 'student'), examiner: join(temporary, 'examiner') };
    for (const role of ['student', 'examiner'] as const) {
      const filter = (path: string): boolean => !/\.ipynb(_checkpoints)?$/i.test(path);
      cpSync(execution.folders[role], files[role], { recursive: true, dereference: true, filter });
    }
    const sitting = new Sitting(files, execution);
    try {
      await sitting.begin();
      await executeCells(notebook, sitting, execution);
      return [...sitting.incidents];
    } finally {
      sitting.close();
    }
  });
}

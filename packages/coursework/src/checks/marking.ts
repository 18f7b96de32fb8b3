// Running checks: in a notebook, where a failure is an error, and for the grader, which counts them.
import { describe } from '@bochner/numerics';
import type { Check } from './check.js';
import { draws } from './draw.js';

/** What the checks of one test cell have come to. */
export interface Sheet {
  /** For the inputs of `mark`. */
  seed: number;
  results: { counts: boolean; weight: number; passed: boolean }[];
}

let sheet: Sheet | undefined;

/** From now on, checks are recorded on the sheet that this returns, and a failure does not end the cell. */
export function startSheet(seed: number): Sheet {
  return (sheet = { seed, results: [] });
}

/** The share of a cell's points that was earned. Without `mark` it is all or nothing. */
export function shareOf({ results }: Sheet): number {
  const counted = results.filter(({ counts }) => counts);
  if (counted.length === 0) return Number(results.every(({ passed }) => passed));
  const weightOf = (some: Sheet['results']): number => some.reduce((total, { weight }) => total + weight, 0);
  return weightOf(counted.filter(({ passed }) => passed)) / weightOf(counted);
}

let isRedirected = false;

/** nbgrader fails a test cell that writes to stderr, and a warning is no wrong answer. Node prints its own a tick late. */
function redirectWarnings(): void {
  if (isRedirected) return;
  const { write } = process.stderr;
  process.stderr.write = process.stdout.write.bind(process.stdout) as typeof write;
  isRedirected = true;
  setImmediate(() => {
    process.stderr.write = write;
    isRedirected = false;
  });
}

function run(caller: 'check' | 'mark', checks: Check[]): void {
  if (checks.length === 0 || !checks.every((one) => typeof one?.run === 'function'))
    throw new TypeError(`${caller}: expected one or more checks, such as matches(…), got ${describe(checks)}.`);
  redirectWarnings();
  const counts = caller === 'mark';
  const failures: string[] = [];
  checks.forEach(({ title, weight, run }, index) => {
    const draw = counts ? draws(sheet?.seed ?? 1, sheet?.results.length ?? index) : draws(0, index);
    const feedback = run(draw);
    const passed = feedback === undefined;
    const report = `${passed ? '✓' : '✗'} ${counts ? 'For marks: ' : ''}${title}${passed ? '' : `\n${feedback.replace(/^/gm, '    ')}`}`;
    sheet?.results.push({ counts, weight, passed });
    if (passed || sheet) console.log(report);
    else failures.push(report);
  });
  if (failures.length === 0) return;
  const error = new Error(`${failures.length} of ${checks.length} failed.\n${failures.join('\n')}`);
  throw Object.assign(error, { name: 'Check', stack: '' });
}

/** Runs checks for the student to see, always on the same inputs. Beside a `mark` they earn nothing. */
export function check(...checks: Check[]): void {
  run('check', checks);
}

/** Runs the checks that earn a cell's points, each by its weight. The grader draws their inputs from the course's secret seed. */
export function mark(...checks: Check[]): void {
  run('mark', checks);
}

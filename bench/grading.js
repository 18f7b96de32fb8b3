// Times `bochner course autograde` on 30 solved submissions, figures included. Its argument is an assignment's name.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { solvedCopy, submit } from '../packages/coursework/test/class.js';

const STUDENTS = 30;
const BOCHNER = fileURLToPath(new URL('../bin/bochner.js', import.meta.url));
const name = process.argv[2] ?? 'preconditioned-flow';
const course = mkdtempSync(join(tmpdir(), 'bochner-bench-'));

function seconds(...args) {
  const start = performance.now();
  execFileSync(process.execPath, [BOCHNER, 'course', ...args], { cwd: course, stdio: 'pipe' });
  return ((performance.now() - start) / 1000).toFixed(0);
}

try {
  seconds('init', '.', '--only', name);
  seconds('generate_assignment', name);
  for (let student = 1; student <= STUDENTS; student++)
    submit(course, `student-${student}`, solvedCopy(course, { name, figures: true }), { name });
  console.log(`Grading ${STUDENTS} submissions of ${name}: ${seconds('autograde', name)} s`);
  console.log(`Their feedback: ${seconds('generate_feedback', name)} s`);
  seconds('export');
  const rows = readFileSync(join(course, 'grades.csv'), 'utf8').trim().split('\n').slice(1);
  console.log(`${rows.length} rows, with the scores ${[...new Set(rows.map((row) => row.split(',')[9]))].join(', ')}`);
} finally {
  rmSync(course, { recursive: true, force: true });
}

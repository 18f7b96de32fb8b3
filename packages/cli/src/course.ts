import { relative } from 'node:path';
import type { Command } from 'commander';

const load = (): Promise<typeof import('@bochner/coursework/course')> => import('@bochner/coursework/course');

/** nbgrader's commands, under their own names. Those without a description are left out of the help. */
const NBGRADER = {
  generate_assignment: "make the students' copy of an assignment, in release/",
  validate: "run a notebook's visible tests",
  autograde: 'grade the notebooks in submitted/, confined',
  generate_feedback: 'make a page of feedback for each student, in feedback/',
  export: 'write the marks to grades.csv',
  db: 'edit the gradebook: students, due dates',
  release_assignment: '',
  list: '',
  fetch_assignment: '',
  submit: '',
  collect: '',
  zip_collect: '',
  release_feedback: '',
  fetch_feedback: '',
  generate_solution: '',
};

async function init(folder: string, { only, empty }: { only?: string[]; empty?: boolean }): Promise<void> {
  const { ASSIGNMENTS, createCourse } = await load();
  const assignments = empty ? [] : (only ?? ASSIGNMENTS);
  const unconfined = await createCourse(folder, assignments);
  console.log(
    `Made the course ${folder}.${assignments.length > 0 ? ` Its assignments are in source/: ${assignments.join(', ')}.` : ''}`,
  );
  if (assignments.length > 0)
    console.log(
      'Their solutions are public, since they ship with Bochner. The numbers and hidden inputs are your own.',
    );
  if (unconfined)
    console.error(`Submissions cannot be confined here: ${unconfined}. Grading will ask before it runs them.`);
  console.log(`Next, in that folder: bochner course ${empty ? 'new NAME' : `generate_assignment ${assignments[0]}`}`);
}

async function check(assignments: string[]): Promise<void> {
  const { checkCourse, requireCourse } = await load();
  const course = requireCourse('.');
  console.error('Grading the solutions and the blank copy. This takes a few seconds for each assignment.');
  for (const { assignment, automaticPoints, totalPoints, problems } of await checkCourse(course, assignments)) {
    if (problems.length === 0) {
      const earned = `the solutions earn all ${automaticPoints} automatic points (of ${totalPoints})`;
      console.log(`✓ ${assignment}: ${earned}, the blank copy none, and nothing leaks`);
    } else {
      console.log(`✗ ${assignment}\n${problems.join('\n').replace(/^/gm, '    ')}`);
      process.exitCode = 1;
    }
  }
}

export function addCourse(program: Command): void {
  const course = program
    .command('course')
    .description('set, hand out and grade homework, with nbgrader')
    .enablePositionalOptions();
  course
    .command('init')
    .description("make a course with Bochner's assignments")
    .argument('<folder>')
    .option('--only <assignments...>', 'take only these')
    .option('--empty', 'take none')
    .action(init);
  course
    .command('new')
    .description("start an assignment of your own, or add one of Bochner's by its name")
    .argument('<name>')
    .action(async (name: string) => {
      const { addAssignment, requireCourse } = await load();
      console.log(
        `Made ${relative('.', await addAssignment(requireCourse('.'), name))}. Edit it with: bochner course lab`,
      );
    });
  course
    .command('check')
    .description('prove that the solutions earn full marks, the blank copy none, and nothing leaks')
    .argument('[assignments...]', 'default: all')
    .action(check);
  course
    .command('lab')
    .description("open JupyterLab with nbgrader's tools, to write assignments and to mark proofs")
    .argument('[args...]', "JupyterLab's own options")
    .allowUnknownOption()
    .action(async (args: string[]) => {
      process.exitCode = await (await load()).openCourse(args);
    });
  for (const [name, description] of Object.entries(NBGRADER)) {
    course
      .command(name, { hidden: !description })
      .description(description)
      .argument('[args...]')
      .allowUnknownOption()
      .helpOption(false)
      .action(async (args: string[]) => {
        process.exitCode = await (await load()).runNbgrader([name, ...args]);
      });
  }
  const others = Object.entries(NBGRADER).flatMap(([name, description]) => (description ? [] : [name]));
  course.addHelpText(
    'after',
    `\nFrom generate_assignment on, these are nbgrader's own commands. So are:\n  ${others.join(', ')}`,
  );
}

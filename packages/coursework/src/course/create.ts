// New courses and new assignments.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { writeNotebook, writeTogether } from '@bochner/notebook';
import { seedFor } from '../seeds.js';
import { toNotebook } from './assignment-text.js';
import { CONFIG_FILE, LINK_FOLDER, readSeed, SECRET_FILE } from './folder.js';
import { ensureConfinement, ensureNbgrader, link, templateFile } from './nbgrader.js';

/** The assignments that ship with Bochner, in the order in which to set them. */
export const ASSIGNMENTS = [
  'preconditioned-flow',
  'proximal-steps',
  'matrix-kernels',
  'kernel-operator',
  'frechet-derivatives',
  'chain-rule',
  'ntk-recursion',
  'infinite-width',
  'bayesian-spectra',
];

/** The text of one of Bochner's assignments or, under any other name, of the template, with the numbers of this seed. */
export function assignmentText(name: string, seed: string): string {
  const file = ASSIGNMENTS.includes(name)
    ? new URL(`../../assignments/${name}.md`, import.meta.url)
    : templateFile('assignment.md');
  return readFileSync(file, 'utf8')
    .replaceAll('\r\n', '\n')
    .replaceAll('COURSE_SEED', String(seedFor(seed, `numbers ${name}`) % 1e6))
    .replaceAll('ASSIGNMENT_NAME', name);
}

async function writeAssignment(source: string, name: string, seed: string): Promise<void> {
  await writeNotebook(join(source, name, `${name}.ipynb`), toNotebook(assignmentText(name, seed)) as never);
}

/** Returns the path of the new notebook. */
export async function addAssignment(course: string, name: string): Promise<string> {
  // nbgrader puts the name in patterns, and splits the names of submissions at a plus sign.
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u.test(name))
    throw new Error(
      `an assignment's name may have letters, digits, dots, hyphens and underscores, as in week-1. Got '${name}'.`,
    );
  const folder = join(course, 'source', name);
  if (existsSync(folder)) throw new Error(`${folder} exists already.`);
  await writeTogether(join(course, 'source'), (staging) => writeAssignment(staging, name, readSeed(course)));
  return join(folder, `${name}.ipynb`);
}

/** Makes a course in a new or empty folder. Gives the reason if this machine cannot confine submissions. */
export async function createCourse(
  folder: string,
  assignments: readonly string[] = ASSIGNMENTS,
): Promise<string | undefined> {
  const course = resolve(folder);
  const unknown = assignments.find((name) => !ASSIGNMENTS.includes(name));
  if (unknown !== undefined)
    throw new Error(`there is no assignment '${unknown}'. Bochner has ${ASSIGNMENTS.join(', ')}.`);
  if (/[*?[]/.test(course))
    throw new Error(`nbgrader cannot work in a folder with *, ? or [ in its path, as ${course} has.`);
  if (existsSync(course) && !statSync(course).isDirectory()) throw new Error(`${course} is a file. Name a new folder.`);
  if (existsSync(course) && readdirSync(course).some((name) => !name.startsWith('.')))
    throw new Error(`${course} is not empty. Name a new folder for the course.`);
  await ensureNbgrader();
  const unconfined = await ensureConfinement();

  const seed = randomBytes(16).toString('hex');
  const id = basename(course).replace(/[^\w-]+/g, '-');
  await writeTogether(course, async (staging) => {
    const write = (name: string, text: string, mode?: number): void =>
      writeFileSync(join(staging, name), text, { mode, flush: true });
    for (const name of ['source', 'submitted']) mkdirSync(join(staging, name));
    write(SECRET_FILE, `${JSON.stringify({ version: 1, seed }, null, 2)}\n`, 0o600);
    write(CONFIG_FILE, readFileSync(templateFile(CONFIG_FILE), 'utf8').replace('COURSE_ID', id));
    for (const name of new Set(assignments)) await writeAssignment(join(staging, 'source'), name, seed);
    link(staging);
    // An earlier course, whose visible files were deleted, may have left this.
    rmSync(join(course, LINK_FOLDER), { recursive: true, force: true });
  });
  return unconfined;
}

// New courses and new assignments.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { writeNotebook } from '@bochner/notebook';
import writeFile from 'write-file-atomic';
import { seedFor } from '../seeds.js';
import { toNotebook } from './assignment-text.js';
import { CONFIG_FILE, readSeed, SECRET_FILE } from './folder.js';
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

/** Returns the path of the new notebook. */
export async function addAssignment(course: string, name: string): Promise<string> {
  // nbgrader puts the name in patterns, and splits the names of submissions at a plus sign.
  if (!/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,99}$/u.test(name))
    throw new Error(
      `an assignment's name may have letters, digits, dots, hyphens and underscores, as in week-1. Got '${name}'.`,
    );
  const folder = join(course, 'source', name);
  if (existsSync(folder)) throw new Error(`${folder} exists already.`);
  const path = join(folder, `${name}.ipynb`);
  await writeNotebook(path, toNotebook(assignmentText(name, readSeed(course))) as never);
  return path;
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
  if (existsSync(course) && readdirSync(course).some((name) => !name.startsWith('.')))
    throw new Error(`${course} is not empty. Name a new folder for the course.`);
  await ensureNbgrader();
  const unconfined = await ensureConfinement();

  for (const name of ['source', 'submitted']) await mkdir(join(course, name), { recursive: true });
  const secret = { version: 1, seed: randomBytes(16).toString('hex') };
  await writeFile(join(course, SECRET_FILE), `${JSON.stringify(secret, null, 2)}\n`, { mode: 0o600 });
  for (const name of new Set(assignments)) await addAssignment(course, name);
  await link(course);
  const id = basename(course).replace(/[^\w-]+/g, '-');
  await writeFile(join(course, CONFIG_FILE), readFileSync(templateFile(CONFIG_FILE), 'utf8').replace('COURSE_ID', id));
  return unconfined;
}

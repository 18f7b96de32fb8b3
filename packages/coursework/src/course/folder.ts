// A course's own files.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const SECRET_FILE = 'course.json';
export const CONFIG_FILE = 'nbgrader_config.py';
export const LINK_FOLDER = '.bochner';

/** The course that `folder` is in, if any. */
export function courseAround(folder: string): string | undefined {
  const here = resolve(folder);
  if (existsSync(join(here, SECRET_FILE)) && existsSync(join(here, CONFIG_FILE))) return here;
  return dirname(here) === here ? undefined : courseAround(dirname(here));
}

export function requireCourse(folder: string): string {
  const course = courseAround(folder);
  if (course) return course;
  throw new Error(
    `this is not a course's folder, which has ${SECRET_FILE} and ${CONFIG_FILE}. Make one with "bochner course init".`,
  );
}

/** What a course's numbers and hidden inputs are drawn from. */
export function readSeed(course: string): string {
  const file = join(course, SECRET_FILE);
  let stored: { version?: number; seed?: unknown };
  try {
    stored = JSON.parse(readFileSync(file, 'utf8')) ?? {};
  } catch (cause) {
    throw new Error(`${file} cannot be read: ${(cause as Error).message}`, { cause });
  }
  if (stored.version === 1 && typeof stored.seed === 'string' && stored.seed) return stored.seed;
  throw new Error(`${file} must have the version 1 and a seed. Was it written by a later Bochner?`);
}

export function notebooksIn(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder).filter((name) => name.endsWith('.ipynb') && !name.startsWith('.'))
    : [];
}

export function assignmentsOf(course: string): string[] {
  const source = join(course, 'source');
  const folders = existsSync(source) ? readdirSync(source, { withFileTypes: true }) : [];
  return folders
    .filter(
      (entry) => !entry.isFile() && !entry.name.startsWith('.') && notebooksIn(join(source, entry.name)).length > 0,
    )
    .map(({ name }) => name);
}

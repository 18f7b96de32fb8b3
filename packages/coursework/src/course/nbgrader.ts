// Finding and running nbgrader.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureEnvironment, installation, runLab, withScratch, writeJupyterData } from '@bochner/notebook';
import { environmentFolder, homeFolder, writeAtomically } from '@bochner/numerics/node';
import { findBubblewrap } from '../grading/sandbox.js';
import { courseAround, LINK_FOLDER, requireCourse } from './folder.js';

// The grader relies on how nbgrader 0.9 calls its exporter and reads a score.
const nbgrader = { conda: ['nbgrader>=0.9.5,<0.10'], pip: ['nbgrader>=0.9.5,<0.10'] };
const bubblewrap = { conda: ['bubblewrap'], pip: [] };

/** The commands that need no course. They act in the current folder. */
const FOR_STUDENTS = ['validate', 'list', 'fetch_assignment', 'submit', 'fetch_feedback'];

const WITH_KERNEL = ['validate', 'generate_solution'];

export function templateFile(name: string): URL {
  return new URL(`../../template/${name}`, import.meta.url);
}

/** The nbgrader command of the private environment. */
export async function ensureNbgrader(): Promise<string> {
  return (await ensureEnvironment(environmentFolder(), { nbgrader }))('nbgrader');
}

function settingsFor(command: string): NodeJS.ProcessEnv {
  return {
    // nbgrader calls the programs beside it by name.
    PATH: [dirname(command), process.env.PATH].join(delimiter),
    // Otherwise it goes on with its defaults after an error in nbgrader_config.py.
    TRAITLETS_APPLICATION_RAISE_CONFIG_FILE_ERROR: '1',
  };
}

/** Installs bubblewrap if the machine has none that works. Gives the reason if submissions still cannot be confined. */
export async function ensureConfinement(): Promise<string | undefined> {
  const probe = (): string | undefined =>
    findBubblewrap({ root: installation.root, secret: [], scratchBytes: 2 ** 20 }).reason;
  if (process.platform !== 'linux' || process.env.BOCHNER_BWRAP) return probe();
  // pip has no bubblewrap.
  const reason = probe();
  if (!reason || !existsSync(join(environmentFolder(), 'conda-meta'))) return reason;
  await ensureEnvironment(environmentFolder(), { bubblewrap }).catch((error: Error) => console.error(error.message));
  return probe();
}

/** Points the course at this Node and this Bochner. */
export function link(course: string): void {
  const grader = [process.execPath, fileURLToPath(new URL('../grading/main.js', import.meta.url))];
  const files = {
    '.gitignore': '*\n',
    'installation.json': JSON.stringify({ root: installation.root, grader }),
    'bochner_grading.py': readFileSync(templateFile('bochner_grading.py'), 'utf8'),
  };
  mkdirSync(join(course, LINK_FOLDER), { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    const path = join(course, LINK_FOLDER, name);
    if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeAtomically(path, text);
  }
}

export interface Finished {
  code: number;
  /** Empty, unless it ran quietly. */
  log: string;
}

export async function spawnNbgrader(args: string[], cwd: string, { quiet = false } = {}): Promise<Finished> {
  const command = await ensureNbgrader();
  return withScratch(async (data) => {
    // Only these get the kernel, so that no change to the configuration can make autograde run it unconfined.
    if (WITH_KERNEL.includes(args[0])) await writeJupyterData(data);
    const env = {
      JUPYTER_DATA_DIR: join(homeFolder(), 'jupyter/data'),
      JUPYTER_RUNTIME_DIR: join(homeFolder(), 'jupyter/runtime'),
      ...process.env,
      ...settingsFor(command),
      JUPYTER_PATH: data,
    };
    const child = spawn(command, args, { cwd, env, stdio: quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit' });
    let log = '';
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', (text) => (log += text));
    const [code] = await once(child, 'close');
    return { code: code ?? 1, log };
  });
}

/** Runs one of nbgrader's own commands, and returns its exit code. */
export async function runNbgrader(args: string[]): Promise<number> {
  const isAnywhere = FOR_STUDENTS.includes(args[0]) || args.some((arg) => /^(-h|--help.*|--version)$/.test(arg));
  const course = isAnywhere ? courseAround('.') : requireCourse('.');
  if (course) link(course);
  if (args[0] === 'autograde') await ensureConfinement();
  // At its default width, validate cuts the hints short.
  const wide =
    args[0] === 'validate' && !args.some((arg) => arg.startsWith('--Validator.width')) ? ['--Validator.width=140'] : [];
  return (await spawnNbgrader([...args, ...wide], isAnywhere ? '.' : course!)).code;
}

/** Opens the course in the JupyterLab that has nbgrader's extensions, and returns its exit code. */
export async function openCourse(args: string[]): Promise<number> {
  const course = requireCourse('.');
  link(course);
  Object.assign(process.env, settingsFor(await ensureNbgrader()));
  await ensureConfinement();
  process.chdir(course);
  return runLab(args);
}

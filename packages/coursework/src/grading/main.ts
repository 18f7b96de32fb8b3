// What nbgrader calls, through bochner_grading.py. The argument names a step. Its request and reply are JSON on stdin and stdout.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { notebooksIn, readSeed } from '../course/folder.js';
import type { Notebook } from '../notebook.js';
import { execute } from './execute.js';
import { dropLinkedFiles, readSubmission, restore, type Restored, withNotes } from './restore.js';
import { findBubblewrap, type Surroundings } from './sandbox.js';
import type { Limits } from './sitting.js';

/** Browsers may add an ending of their own. */
const NOTEBOOK_NAME = /^[^.].*\.ipynb(\.(json|txt))?$/i;

interface Request extends Limits {
  root: string;
  course: string;
  exchange: string;
  memoryMegabytes: number;
  bubblewrap?: string;
  /** The notebook's file name, and nbgrader's folders for it. */
  name: string;
  folders: Record<'source' | 'release' | 'submitted' | 'autograded', string>;
  notebook: Notebook;
}

function surroundingsOf({ root, course, exchange, memoryMegabytes }: Request): Surroundings {
  return { root, secret: [course, exchange], scratchBytes: memoryMegabytes * 2 ** 18 };
}

function releaseOf({ folders, name }: Request): Notebook {
  return JSON.parse(readFileSync(join(folders.release, name), 'utf8'));
}

/** The notebook under its own name or, as after a second download, the only one under another. */
function submittedName({ folders, name }: Request): string {
  if (existsSync(join(folders.submitted, name))) return name;
  const released = notebooksIn(folders.release);
  const others = readdirSync(folders.submitted).filter(
    (other) => NOTEBOOK_NAME.test(other) && !released.includes(other),
  );
  const missing = released.filter((other) => !existsSync(join(folders.submitted, other)));
  if (others.length === 1 && missing.length === 1) return others[0];
  throw new Error(
    `it was not handed in${others.length > 0 ? ` under that name, but ${others.join(' and ')} were` : ''}`,
  );
}

function restoreSubmission(request: Request): Restored {
  const { folders, name, course } = request;
  const release = releaseOf(request);
  const links = dropLinkedFiles(folders.submitted, folders.autograded, folders.source);
  try {
    const found = submittedName(request);
    const { notebook, notes } = restore(release, readSubmission(join(folders.submitted, found), course));
    const isRenamed = found !== name;
    return {
      notebook,
      isRenamed,
      notes: [...links, ...(isRenamed ? [`${found} was graded as ${name}.`] : []), ...notes],
    };
  } catch (error) {
    return { notebook: release, notes: [...links, `${name} counts as blank, because ${(error as Error).message}.`] };
  }
}

async function executeSubmission(request: Request): Promise<Restored> {
  const { notebook, folders } = request;
  const notes = await execute(notebook, {
    ...request,
    ...surroundingsOf(request),
    seed: readSeed(request.course),
    folders: { student: folders.autograded, examiner: folders.source },
    release: releaseOf(request),
  });
  return { notebook, notes };
}

const step = process.argv[2];
const request = (await json(process.stdin)) as Request;
if (step === 'probe') console.log(JSON.stringify(findBubblewrap(surroundingsOf(request))));
else {
  const result = step === 'restore' ? restoreSubmission(request) : await executeSubmission(request);
  console.log(JSON.stringify({ ...result, notebook: withNotes(result) }));
}

// Checks each thing that notebooks need, and changes nothing.
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { environmentFolder, loadBlas, threads } from '@bochner/numerics/node';
import { installation, KERNEL_COMMAND } from '../installation.js';
import { KernelClient } from '../run/client.js';
import { BUILT_EXTENSION, PARTS } from './data.js';
import { searchedDataFolders } from './install.js';
import { findInstaller, programIn } from './installers.js';
import { type Lab, labAt, usersJupyterLab } from './setup.js';

export interface Finding {
  name: string;
  /** With a 'warning' all still works. */
  status: 'ok' | 'warning' | 'problem';
  detail: string;
  fix?: string;
}

type Verdict = Omit<Finding, 'name'>;

const KERNEL_SECONDS = 60;
const INSTALL = 'Run "npx bochner install".';

const ok = (detail: string): Verdict => ({ status: 'ok', detail });
const problem = (detail: string, fix: string): Verdict => ({ status: 'problem', detail, fix });

function readJson(path: string): { argv?: string[]; jupyterlab?: { _build?: { load?: string } } } {
  return JSON.parse(readFileSync(path, 'utf8'));
}

function checkNode(): Verdict {
  const detail = `${process.versions.node} at ${process.execPath}`;
  // Cells load the library with require().
  return process.features.require_module
    ? ok(detail)
    : problem(`${detail} cannot require() ES modules`, 'Install Node 20.19, 22.12 or later from https://nodejs.org.');
}

function checkJupyter(own?: Lab): Verdict {
  if (own) return ok(`JupyterLab ${own.version} at ${own.command}`);
  const lab = labAt(programIn(environmentFolder(), 'jupyter-lab'));
  if (lab) return ok(`JupyterLab ${lab.version} in ${environmentFolder()}, for "bochner lab"`);
  const first = findInstaller(environmentFolder()) ? 'Run' : 'Install micromamba, conda or Python 3. Then run';
  return problem('no JupyterLab 4 on the PATH, and no private one', `${first} "npx bochner lab", which installs it.`);
}

async function runOneCell(): Promise<void> {
  const kernel = await KernelClient.start(tmpdir());
  try {
    const { reply } = await Promise.race([
      kernel.execute("import { linspace } from 'bochner';\nvoid linspace(0, 1, 2);"),
      sleep(1000 * KERNEL_SECONDS, undefined, { ref: false }).then(() =>
        Promise.reject(new Error('it gives no answer.')),
      ),
    ]);
    if (reply.status !== 'ok') throw new Error(String(reply.evalue));
  } finally {
    kernel.close();
  }
}

/** What to say of a part that is in no data folder. It is missed only by a Jupyter of the user's own. */
function absent(working: string, own?: Lab): Verdict {
  return own
    ? problem(`${working}, but your Jupyter has it only through "bochner lab"`, INSTALL)
    : ok(`${working}; "bochner lab" supplies it`);
}

function checkKernel(failure: Error | void, folder?: string, own?: Lab): Verdict {
  if (failure)
    return problem(`it cannot run a cell: ${failure.message}`, `Run "npm rebuild zeromq", or install Bochner again.`);
  if (!folder) return absent('it runs', own);
  const { argv = [] } = readJson(join(folder, 'kernel.json'));
  const [node, script] = [argv[0], argv.at(-2)];
  const gone = [node, script].find((path) => !path || !existsSync(path));
  if (!node || !script) return problem(`${folder} starts no Bochner kernel`, `Delete that folder. ${INSTALL}`);
  if (gone) return problem(`${folder} starts ${gone}, which is gone`, INSTALL);
  if (script !== KERNEL_COMMAND.at(-1))
    return { status: 'warning', detail: `${folder} starts another copy of Bochner, ${script}`, fix: INSTALL };
  return ok(`it runs, and is installed in ${folder}`);
}

function checkExtension(folder?: string, own?: Lab): Verdict {
  if (!existsSync(join(BUILT_EXTENSION, 'package.json')))
    return problem('it has not been built', `Run "npm run build" in ${installation.root}.`);
  if (!folder) return absent('it is built', own);
  // The name of the entry holds a hash of the whole build.
  const [built, installed] = [BUILT_EXTENSION, folder].map(
    (place) => readJson(join(place, 'package.json')).jupyterlab?._build?.load,
  );
  if (!installed || !existsSync(join(folder, installed))) return problem(`${folder} is incomplete`, INSTALL);
  return installed === built
    ? ok(`installed in ${folder}`)
    : { status: 'warning', detail: `${folder} is from another version of Bochner`, fix: INSTALL };
}

function checkBlas(): Verdict {
  const library = loadBlas()?.name;
  if (library) return ok(library);
  return {
    status: 'warning',
    detail: 'none, so large matrices take the slower, portable code',
    fix: process.env.BOCHNER_BLAS
      ? 'Unset BOCHNER_BLAS.'
      : 'Install OpenBLAS (on Debian: apt install libopenblas0), or run "npx bochner lab", which installs a private one.',
  };
}

function checkThreads(): Verdict {
  const [count, cores] = [threads(), availableParallelism()];
  const detail = `${count} on ${cores} ${cores === 1 ? 'core' : 'cores'}${process.env.BOCHNER_THREADS ? ', set by BOCHNER_THREADS' : ''}`;
  return count > cores
    ? { status: 'warning', detail, fix: `Set BOCHNER_THREADS to ${cores} at most, or unset it.` }
    : ok(detail);
}

export async function diagnose(): Promise<Finding[]> {
  // The kernel loads while Jupyter is asked.
  const kernelFailure = runOneCell().catch((error: Error) => error);
  const own = usersJupyterLab(labAt);
  const folders = searchedDataFolders(own?.command);
  const find = (part: string, file: string): string | undefined =>
    folders.map((folder) => join(folder, part)).find((folder) => existsSync(join(folder, file)));
  // Each check, and the fix for when it throws.
  const checks: [string, () => Verdict | Promise<Verdict>, string][] = [
    ['Node', checkNode, ''],
    ['Jupyter', () => checkJupyter(own), 'Install JupyterLab again.'],
    ['Kernel', async () => checkKernel(await kernelFailure, find(PARTS.kernel, 'kernel.json'), own), INSTALL],
    ['Extension', () => checkExtension(find(PARTS.extension, 'package.json'), own), INSTALL],
    ['BLAS', checkBlas, 'Correct BOCHNER_BLAS, or unset it.'],
    ['Threads', checkThreads, 'Correct BOCHNER_THREADS, or unset it.'],
  ];
  const findings: Finding[] = [];
  for (const [name, check, fix] of checks) {
    const verdict = await Promise.resolve()
      .then(check)
      .catch((error: Error) => problem(error.message, fix));
    findings.push({ name, ...verdict });
  }
  return findings;
}

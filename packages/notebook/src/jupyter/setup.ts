// Bochner uses what the machine has, and puts the rest into one private environment.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentFolder, loadBlas } from '@bochner/numerics/node';
import which from 'which';
import { ensureEnvironment } from './environment.js';

const JupyterLab = { conda: ['jupyterlab>=4,<5'], pip: ['jupyterlab>=4,<5'] };
const OpenBLAS = { conda: ['libopenblas'], pip: ['scipy-openblas32'] };

/** Installs OpenBLAS if the machine has no tuned BLAS. Failing that, all still works, only more slowly. */
export async function ensureBlas(): Promise<void> {
  if (process.env.BOCHNER_BLAS || loadBlas()) return;
  await ensureEnvironment(environmentFolder(), { OpenBLAS }).catch((error: Error) => {
    console.error(`${error.message}\nGoing on with the slower, portable linear algebra.`);
  });
}

export interface Lab {
  command: string;
  version: string;
}

/** Nothing, unless `command` is JupyterLab 4. */
export function labAt(command: string): Lab | undefined {
  const version = /^4\.\S+/m.exec(spawnSync(command, ['--version'], { encoding: 'utf8' }).stdout ?? '')?.[0];
  return version ? { command, version } : undefined;
}

/** As `labAt`, but from its files where they lie beside it, since running it takes over a second. */
function labByFiles(command: string): Lab | undefined {
  const manifest = join(command, '../../share/jupyter/lab/static/package.json');
  const version = existsSync(manifest) && /"version": "(4\.[^"]+)"/.exec(readFileSync(manifest, 'utf8'))?.[1];
  return version ? { command, version } : labAt(command);
}

export function usersJupyterLab(recognize = labByFiles): Lab | undefined {
  for (const command of which.sync('jupyter-lab', { all: true, nothrow: true }) ?? []) {
    const lab = recognize(command);
    if (lab) return lab;
  }
  return undefined;
}

/** The command that starts JupyterLab 4: the user's own, or else a private one. */
export async function ensureJupyterLab(): Promise<string> {
  const command =
    usersJupyterLab()?.command ?? (await ensureEnvironment(environmentFolder(), { JupyterLab }))('jupyter-lab');
  await ensureBlas();
  return command;
}

// Bochner uses what the machine has, and puts the rest into one private environment.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { environmentFolder, homeFolder, loadBlas } from '@bochner/numerics/node';
import { lock } from 'proper-lockfile';
import which from 'which';
import { findInstaller, programIn, type Requirement } from './installers.js';

const REQUIREMENTS = {
  JupyterLab: { conda: ['jupyterlab>=4,<5'], pip: ['jupyterlab>=4,<5'] },
  OpenBLAS: { conda: ['libopenblas'], pip: ['scipy-openblas32'] },
} satisfies Record<string, Requirement>;

type Part = keyof typeof REQUIREMENTS;

// Written last, so that an install which was cut short is done again.
const receiptOf = (part: Part): string => join(environmentFolder(), `.has-${part}`);
const isInstalled = (part: Part): boolean => existsSync(receiptOf(part));

async function install(wanted: Part[]): Promise<void> {
  if (wanted.every(isInstalled)) return;
  const folder = environmentFolder();
  await mkdir(homeFolder(), { recursive: true });
  const release = await lock(folder, { realpath: false, retries: { retries: 1200, factor: 1 } });
  try {
    const parts = wanted.filter((part) => !isInstalled(part));
    if (parts.length === 0) return;
    if (!(Object.keys(REQUIREMENTS) as Part[]).some(isInstalled)) await rm(folder, { recursive: true, force: true });
    const installer = findInstaller(folder);
    if (!installer) {
      throw new Error(
        `Bochner needs ${parts.join(' and ')}. Install micromamba (https://mamba.readthedocs.io), conda or Python 3, then run this again.`,
      );
    }
    console.error(`Installing ${parts.join(' and ')} into ${folder} with ${installer.name}. This happens once.`);
    await installer.install(
      folder,
      parts.map((part) => REQUIREMENTS[part]),
    );
    await Promise.all(parts.map((part) => writeFile(receiptOf(part), '')));
  } finally {
    await release();
  }
}

/** Installs OpenBLAS if the machine has no tuned BLAS. Failing that, all still works, only more slowly. */
export async function ensureBlas(): Promise<void> {
  if (process.env.BOCHNER_BLAS || loadBlas()) return;
  await install(['OpenBLAS']).catch((error: Error) =>
    console.error(`${error.message}\nGoing on with the slower, portable linear algebra.`),
  );
}

function usersJupyterLab(): string | undefined {
  const commands = which.sync('jupyter-lab', { all: true, nothrow: true }) ?? [];
  return commands.find((command) => /^4\./m.test(spawnSync(command, ['--version'], { encoding: 'utf8' }).stdout ?? ''));
}

/** The command that starts JupyterLab 4: the user's own, or else a private one. */
export async function ensureJupyterLab(): Promise<string> {
  const own = usersJupyterLab();
  if (!own) await install(['JupyterLab']);
  await ensureBlas();
  return own ?? programIn(environmentFolder(), 'jupyter-lab');
}

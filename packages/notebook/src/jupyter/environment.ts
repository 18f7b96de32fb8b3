import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findInstaller, programIn, type Requirement } from './installers.js';

// A receipt is written last, so that an install which was cut short is done again.
const RECEIPT = '.has-';
const LOCK_RETRIES = { retries: 3600, factor: 1 };

async function install(folder: string, requirements: [string, Requirement][]): Promise<void> {
  const names = requirements.map(([name]) => name);
  // It lies beside the folder during a first install, and shows that what is there may be removed.
  const unfinished = `${folder}.unfinished`;
  const files = existsSync(folder) ? await readdir(folder) : [];
  const isFirst = !files.some((file) => file.startsWith(RECEIPT));
  if (isFirst && files.length > 0 && !existsSync(unfinished))
    throw new Error(`${folder} was not made by Bochner. Move it away, or set BOCHNER_HOME to another folder.`);
  if (isFirst) await rm(folder, { recursive: true, force: true });
  const installer = findInstaller(folder);
  if (!installer) {
    throw new Error(
      `Bochner needs ${names.join(' and ')}. Install micromamba (https://mamba.readthedocs.io), conda, or Python 3.9 or later with its venv (on Debian: apt install python3-venv). Then run this again.`,
    );
  }
  console.error(`Installing ${names.join(' and ')} into ${folder} with ${installer.name}. This happens once.`);
  if (isFirst) await writeFile(unfinished, '');
  await installer.install(
    folder,
    requirements.map(([, requirement]) => requirement),
  );
  await Promise.all(names.map((name) => writeFile(join(folder, RECEIPT + name), '')));
  await rm(unfinished, { force: true });
}

async function lockEnvironment(folder: string): Promise<() => Promise<void>> {
  const { lock } = await import('proper-lockfile');
  // A machine that sleeps lets the lock lapse, which is no reason to give up.
  const options = { realpath: false, onCompromised() {} };
  await mkdir(dirname(folder), { recursive: true });
  return lock(folder, options).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ELOCKED') throw error;
    console.error(`Waiting for another command that is installing into ${folder}.`);
    return lock(folder, { ...options, retries: LOCK_RETRIES });
  });
}

/** Installs what the private environment in `folder` still lacks. Returns a function that finds a program in it. */
export async function ensureEnvironment(
  folder: string,
  wanted: Record<string, Requirement>,
): Promise<(program: string) => string> {
  const missing = (): [string, Requirement][] =>
    Object.entries(wanted).filter(([name]) => !existsSync(join(folder, RECEIPT + name)));
  if (missing().length > 0) {
    const release = await lockEnvironment(folder);
    try {
      if (missing().length > 0) await install(folder, missing());
    } finally {
      await release().catch(() => {});
    }
  }
  return (program) => programIn(folder, program);
}

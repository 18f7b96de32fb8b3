import { existsSync } from 'node:fs';
import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import { findInstaller, programIn, type Requirement } from './installers.js';

// A receipt is written last, so that an install which was cut short is done again.
const RECEIPT = '.has-';

async function install(folder: string, requirements: [string, Requirement][]): Promise<void> {
  const names = requirements.map(([name]) => name);
  const isSound = existsSync(folder) && (await readdir(folder)).some((file) => file.startsWith(RECEIPT));
  if (!isSound) await rm(folder, { recursive: true, force: true });
  const installer = findInstaller(folder);
  if (!installer) {
    throw new Error(
      `Bochner needs ${names.join(' and ')}. Install micromamba (https://mamba.readthedocs.io), conda or Python 3, then run this again.`,
    );
  }
  console.error(`Installing ${names.join(' and ')} into ${folder} with ${installer.name}. This happens once.`);
  await installer.install(
    folder,
    requirements.map(([, requirement]) => requirement),
  );
  await Promise.all(names.map((name) => writeFile(join(folder, RECEIPT + name), '')));
}

/** Installs what the private environment in `folder` still lacks. Returns a function that finds a program in it. */
export async function ensureEnvironment(
  folder: string,
  wanted: Record<string, Requirement>,
): Promise<(program: string) => string> {
  const missing = (): [string, Requirement][] =>
    Object.entries(wanted).filter(([name]) => !existsSync(join(folder, RECEIPT + name)));
  if (missing().length > 0) {
    await mkdir(dirname(folder), { recursive: true });
    const release = await lock(folder, { realpath: false, retries: { retries: 1200, factor: 1 } });
    try {
      if (missing().length > 0) await install(folder, missing());
    } finally {
      await release();
    }
  }
  return (program) => programIn(folder, program);
}

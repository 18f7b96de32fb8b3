// What Bochner puts into a Jupyter data folder: the kernel's spec and the extension.
import { existsSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, rmdir } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { writeAtomically } from '@bochner/numerics/node';
import { installation, KERNEL_COMMAND, KERNEL_SPEC } from '../installation.js';
import { exampleFiles } from './examples.js';

export const PARTS = {
  kernel: join('kernels', KERNEL_SPEC.name),
  extension: join('labextensions', '@bochner', 'labextension'),
};

export const BUILT_EXTENSION = join(installation.root, 'labextension', 'dist');

// It lists the files that Bochner wrote in a part, so that nothing else is ever replaced or removed.
const RECEIPT = 'bochner-receipt.json';
const RECEIPT_VERSION = 1;

type Files = Map<string, Buffer>;

const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><rect width="24" height="24" rx="3" fill="#0072b2"/><text x="12" y="16.5" font-family="sans-serif" font-size="12" font-weight="bold" fill="#fff" text-anchor="middle">TS</text></svg>`;

function kernelFiles(): Files {
  const { display_name, language } = KERNEL_SPEC;
  const spec = { display_name, language, argv: [...KERNEL_COMMAND, '{connection_file}'], interrupt_mode: 'message' };
  return new Map([
    ['logo-svg.svg', Buffer.from(LOGO)],
    ['kernel.json', Buffer.from(JSON.stringify(spec, null, 2))],
  ]);
}

async function extensionFiles(): Promise<Files> {
  const manifest = 'package.json';
  if (!existsSync(join(BUILT_EXTENSION, manifest)))
    throw new Error(`The extension has not been built. Run "npm run build" in ${installation.root}.`);
  const files: Files = new Map();
  for (const [name, bytes] of await exampleFiles()) files.set(join('static', 'examples', name), bytes);
  const built = (await readdir(BUILT_EXTENSION, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(BUILT_EXTENSION, join(entry.parentPath, entry.name)));
  // Jupyter finds an extension by its manifest, which therefore comes last.
  for (const name of [...built.filter((other) => other !== manifest), manifest])
    files.set(name, await readFile(join(BUILT_EXTENSION, name)));
  return files;
}

const isInside = (name: string): boolean => !isAbsolute(name) && !name.split(/[/\\]/).includes('..');

/** The files that Bochner wrote in `folder`, if it wrote any. */
async function receiptOf(folder: string): Promise<string[] | undefined> {
  const path = join(folder, RECEIPT);
  if (!existsSync(path)) return undefined;
  let receipt: { version: number; files: string[] };
  try {
    const { version, files } = JSON.parse(await readFile(path, 'utf8'));
    receipt = { version, files: version > RECEIPT_VERSION ? [] : files.filter(isInside) };
  } catch (cause) {
    throw new Error(`${path} is damaged. Delete its folder, then run this again.`, { cause });
  }
  if (receipt.version > RECEIPT_VERSION)
    throw new Error(`${folder} is from a later version of Bochner. Remove it with that version, or delete it.`);
  return receipt.files;
}

function writeReceipt(folder: string, files: Iterable<string>): void {
  const receipt = { version: RECEIPT_VERSION, files: [...new Set(files)] };
  writeAtomically(join(folder, RECEIPT), JSON.stringify(receipt, null, 2));
}

/** Removes files, and the folders below `top` that this leaves empty. */
async function removeFiles(paths: string[], top: string): Promise<void> {
  for (const path of paths) {
    await rm(path, { force: true });
    for (let parent = dirname(path); parent.length > top.length; parent = dirname(parent)) {
      if (existsSync(parent) && (await readdir(parent)).length === 0) await rmdir(parent);
    }
  }
}

async function writePart(folder: string, files: Files): Promise<void> {
  const earlier = (await receiptOf(folder)) ?? [];
  await mkdir(folder, { recursive: true });
  // The receipt comes first, so that a run which is cut short can be finished or undone.
  writeReceipt(folder, [...earlier, ...files.keys()]);
  for (const [name, bytes] of files) {
    await mkdir(dirname(join(folder, name)), { recursive: true });
    writeAtomically(join(folder, name), bytes, { durable: false });
  }
  await removeFiles(
    earlier.filter((name) => !files.has(name)).map((name) => join(folder, name)),
    folder,
  );
  writeReceipt(folder, files.keys());
}

/** Writes the kernel's spec and the extension to a Jupyter data folder, and gives the folders of the two. */
export async function writeJupyterData(data: string): Promise<string[]> {
  const parts = new Map([
    [join(data, PARTS.kernel), kernelFiles()],
    [join(data, PARTS.extension), await extensionFiles()],
  ]);
  for (const [folder, files] of parts) {
    // In this order, since another install that is under way writes its receipt before its files.
    const present = [...files.keys()].filter((name) => existsSync(join(folder, name)));
    const own = (await receiptOf(folder)) ?? [];
    const foreign = present.find((name) => !own.includes(name));
    if (foreign)
      throw new Error(
        `${join(folder, foreign)} was not written by Bochner, so nothing was changed. Move it away, then run this again.`,
      );
  }
  for (const [folder, files] of parts) await writePart(folder, files);
  return [...parts.keys()];
}

/** Undoes `writeJupyterData`. Gives the folders that it removed, and those that stay for holding other files. */
export async function removeJupyterData(data: string): Promise<{ removed: string[]; kept: string[] }> {
  const folders = Object.values(PARTS)
    .map((part) => join(data, part))
    .filter((folder) => existsSync(folder));
  for (const part of Object.values(PARTS)) {
    const folder = join(data, part);
    const own = await receiptOf(folder);
    const shared = join(data, part.split(/[/\\]/)[0]);
    if (own)
      await removeFiles(
        [...own.reverse(), RECEIPT].map((name) => join(folder, name)),
        shared,
      );
  }
  return {
    removed: folders.filter((folder) => !existsSync(folder)),
    kept: folders.filter((folder) => existsSync(folder)),
  };
}

import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findInstallation(folder: string): { root: string; version: string } {
  const file = join(folder, 'package.json');
  const manifest = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
  if (manifest.name === 'bochner') return { root: folder, version: manifest.version };
  if (dirname(folder) === folder) throw new Error('This file is not inside the bochner package.');
  return findInstallation(dirname(folder));
}

/** The `bochner` package that this code is part of: a clone, or a folder under node_modules. */
export const installation = findInstallation(dirname(fileURLToPath(import.meta.url)));

export const requireFromRoot = createRequire(join(installation.root, 'package.json'));

/** The command that starts a kernel, less any connection file. A cell that is stopped by force unbalances Node's async stack. */
export const KERNEL_COMMAND = [
  process.execPath,
  '--no-force-async-hooks-checks',
  fileURLToPath(new URL('./kernel/main.js', import.meta.url)),
];

export const KERNEL_SPEC = { name: 'bochner', display_name: 'Bochner (TypeScript)', language: 'typescript' };

export const LANGUAGE_INFO = {
  name: 'typescript',
  version: '5.0.4',
  file_extension: '.ts',
  mimetype: 'text/typescript',
  pygments_lexer: 'typescript',
};

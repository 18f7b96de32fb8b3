// Confinement by bubblewrap. The sandbox starts empty, and gets only what Node and Bochner need to run.
import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { environmentFolder, homeFolder } from '@bochner/numerics/node';
import which from 'which';

const SYSTEM_LIBRARIES = ['/lib', '/lib64', '/usr/lib', '/usr/lib64', '/etc/ld.so.cache', '/etc/alternatives'];
const PACKAGE = fileURLToPath(new URL('../..', import.meta.url));
/** The solutions that ship with Bochner and, in a clone, the answers that its tests try. */
const PUBLIC_SOLUTIONS = ['assignments', 'template', 'test'].map((name) => join(PACKAGE, name));

export const FILES_INSIDE = '/files';

export interface Surroundings {
  /** Bochner's own folder. */
  root: string;
  /** Folders that must stay unseen even if they lie among the libraries. */
  secret: string[];
  /** The size of the working folder, which is held in memory. */
  scratchBytes: number;
}

export function isInside(path: string, folder: string): boolean {
  return `${path}${sep}`.startsWith(folder.endsWith(sep) ? folder : `${folder}${sep}`);
}

/** Every node_modules that Bochner's own imports could be found in. */
export function moduleFolders(root: string): string[] {
  const above = dirname(root) === root ? [] : moduleFolders(dirname(root));
  return [join(root, 'node_modules'), ...above].filter((folder) => existsSync(folder));
}

/** All that a student's process is told. */
export function cleanEnvironment(root: string): NodeJS.ProcessEnv {
  const { BOCHNER_BLAS, BOCHNER_THREADS, SystemRoot } = process.env;
  const NODE_PATH = moduleFolders(root).join(process.platform === 'win32' ? ';' : ':');
  const NBGRADER_EXECUTION = 'autograde';
  return {
    NBGRADER_EXECUTION,
    HOME: '/tmp',
    BOCHNER_HOME: homeFolder(),
    BOCHNER_BLAS,
    BOCHNER_THREADS,
    SystemRoot,
    NODE_PATH,
  };
}

/** The arguments of bubblewrap, up to the command. */
export function confinement({ root, secret, scratchBytes }: Surroundings, files?: string): string[] {
  const visible = [
    ...SYSTEM_LIBRARIES,
    process.execPath,
    join(dirname(process.execPath), '../lib'),
    join(environmentFolder(), 'lib'),
    ...['package.json', 'dist', 'packages'].map((name) => join(root, name)),
    ...moduleFolders(root),
  ].filter((path) => existsSync(path));
  // A folder that is reached through a link must be covered under each of its names.
  const covered = [...PUBLIC_SOLUTIONS, ...secret]
    .filter((folder) => existsSync(folder))
    .map((folder) => realpathSync(folder))
    .flatMap((folder) =>
      visible
        .filter((path) => isInside(folder, realpathSync(path)))
        .map((path) => path + folder.slice(realpathSync(path).length)),
    );
  return [
    ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
    ...['--proc', '/proc', '--dev', '/dev', '--size', String(scratchBytes), '--tmpfs', '/tmp'],
    ...visible.flatMap((path) => ['--ro-bind', path, path]),
    ...[...new Set(covered)].flatMap((folder) => ['--tmpfs', folder, '--remount-ro', folder]),
    ...(files ? ['--ro-bind', files, FILES_INSIDE] : []),
    ...['--dir', '/tmp/assignment', '--chdir', '/tmp/assignment', '--remount-ro', '/dev', '--remount-ro', '/'],
  ];
}

/** A bubblewrap that is seen to run Bochner confined, or else the reason why there is none. */
export function findBubblewrap(surroundings: Surroundings): { command?: string; reason?: string } {
  if (process.platform !== 'linux') return { reason: 'confinement needs Linux' };
  const named = process.env.BOCHNER_BWRAP;
  const commands = named ? [named] : [which.sync('bwrap', { nothrow: true }), join(environmentFolder(), 'bin/bwrap')];
  let reason = 'bubblewrap is not installed (on Debian and Ubuntu: apt install bubblewrap)';
  for (const command of commands) {
    if (!command || !existsSync(command)) continue;
    const args = [...confinement(surroundings), process.execPath, join(PACKAGE, 'dist/index.js')];
    const { status, stderr, error } = spawnSync(command, args, {
      encoding: 'utf8',
      env: cleanEnvironment(surroundings.root),
    });
    if (status === 0) return { command };
    reason = `${command} fails: ${error?.message ?? stderr.trim()}`;
  }
  return { reason };
}

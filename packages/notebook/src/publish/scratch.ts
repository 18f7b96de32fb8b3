// Folders for work in progress, of which nothing may stay behind.
import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { getSystemErrorMap } from 'node:util';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lends `work` a new folder that only this user can read. It is removed afterwards, and on Ctrl-C. */
export async function withScratch<T>(work: (folder: string) => T | Promise<T>, parent = tmpdir()): Promise<T> {
  let folder: string | undefined;
  function remove(): void {
    if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    for (const signal of ENDING_SIGNALS) process.off(signal, end);
  }
  // A listener runs only between tasks, so no signal can part the renames of `writeTogether`.
  function end(signal: NodeJS.Signals): void {
    remove();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  }
  // It goes first, since libraries also end the process only if no other listener is left.
  for (const signal of ENDING_SIGNALS) process.prependListener(signal, end);
  try {
    return await work((folder = mkdtempSync(join(parent, '.bochner-'))));
  } finally {
    remove();
  }
}

/** Moves all that `write` puts into the folder that it is given to `folder`, or if it fails nothing. */
export async function writeTogether(folder: string, write: (staging: string) => unknown): Promise<void> {
  try {
    mkdirSync(folder, { recursive: true });
    await withScratch(async (staging) => {
      await write(staging);
      for (const name of readdirSync(staging)) renameSync(join(staging, name), join(folder, name));
    }, folder);
  } catch (cause) {
    const { errno = 0 } = ((cause as Error).cause ?? cause) as NodeJS.ErrnoException;
    const reason = getSystemErrorMap().get(errno)?.[1];
    throw reason ? new Error(`nothing was written to ${folder}: ${reason}.`, { cause }) : cause;
  }
}

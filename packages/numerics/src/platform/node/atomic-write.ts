// write-file-atomic does not serve: on a full disk it takes a short write for success, and replaces the good file.
import { createHash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { getSystemErrorMap } from 'node:util';

type Bytes = string | Uint8Array;

const PARTIAL = /\.(\w{8})-(\d+)-\w{8}\.partial$/;
const ABANDONED_AFTER_MS = 3_600_000;

const machine = (): string => createHash('sha256').update(hostname()).digest('hex').slice(0, 8);

function replace(path: string, fill: (file: number) => void, isDurable: boolean): void {
  const earlier = fs.statSync(path, { throwIfNoEntry: false });
  if (earlier && !earlier.isFile()) throw new Error(`Cannot write ${path}: it is a folder or a device.`);
  const target = earlier ? fs.realpathSync(path) : path;
  const name = `${basename(target).slice(0, 50)}.${machine()}-${process.pid}-${randomUUID().slice(0, 8)}.partial`;
  const partial = join(dirname(target), name);
  const file = fs.openSync(partial, 'wx', earlier?.mode);
  try {
    try {
      fill(file);
      if (isDurable) fs.fsyncSync(file);
    } finally {
      // Windows does not rename an open file.
      fs.closeSync(file);
    }
    fs.renameSync(partial, target);
  } finally {
    fs.rmSync(partial, { force: true });
  }
}

/**
 * Writes a file whole or not at all. `contents` may be a function that writes them in parts. Without `durable` it does
 * not wait for the disk, which suits what can be made again.
 */
export function writeAtomically(
  path: string,
  contents: Bytes | ((write: (part: Bytes) => void) => void),
  { durable = true } = {},
): void {
  const fill = typeof contents === 'function' ? contents : (write: (part: Bytes) => void) => write(contents);
  try {
    replace(path, (file) => fill((part) => fs.writeFileSync(file, part)), durable);
  } catch (cause) {
    const { errno = 0, code } = cause as NodeJS.ErrnoException;
    const reason = code === 'ENOENT' ? 'its folder does not exist' : getSystemErrorMap().get(errno)?.[1];
    throw reason ? Object.assign(new Error(`Cannot write ${path}: ${reason}.`, { cause }), { code }) : cause;
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Removes what writers that were killed have left in `folder`. Those of other machines are known by their age. */
export function removeAbandonedWrites(folder: string): void {
  for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : []) {
    const [, writersMachine, pid] = PARTIAL.exec(name) ?? [];
    const written = pid && fs.statSync(join(folder, name), { throwIfNoEntry: false });
    if (!written) continue;
    const isDead = writersMachine === machine() && !isRunning(Number(pid));
    if (isDead || Date.now() - written.mtimeMs > ABANDONED_AFTER_MS) fs.rmSync(join(folder, name), { force: true });
  }
}

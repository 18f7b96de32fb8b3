import { describe, Interrupted } from '@bochner/numerics';
import { fromStored } from './from-stored.js';

const MAX_BYTES = 530e6;

/**
 * Brings back what `save` wrote as `.json`, with its methods. Name its type to have that checked, as in
 * `load<Posterior>(path)`. A file holds only data, so loading a stranger's runs no code of theirs.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as with JSON.parse, only the file knows the type
export async function load<Value = any>(path: string): Promise<Value> {
  if (typeof path !== 'string') throw new TypeError(`load: expected the path of a file, got ${describe(path)}.`);
  const { readFile, stat } = await import('node:fs/promises');
  try {
    if (/\.(csv|npy)$/i.test(path))
      throw new Error('only a .json file keeps a whole result. Open this one with readTable or readSeries.');
    const { size } = await stat(path);
    if (size > MAX_BYTES)
      throw new Error(`it has ${Math.ceil(size / 1e6)} MB, and the limit is ${MAX_BYTES / 1e6} MB.`);
    return fromStored(JSON.parse(new TextDecoder().decode(await readFile(path)))) as Value;
  } catch (cause) {
    if (cause instanceof Interrupted) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    const fault =
      code === 'ENOENT'
        ? 'there is no such file.'
        : cause instanceof SyntaxError
          ? `it is cut short or no JSON (${message}).`
          : message;
    throw new Error(`load: ${path}: ${fault}`, { cause });
  }
}

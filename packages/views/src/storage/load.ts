import { readFileSync, statSync } from 'node:fs';
import { describe, Interrupted } from '@bochner/numerics';
import { fromJson, requireFewBytes } from './json-text.js';

/**
 * Brings back what `save` wrote as `.json`, with its methods. Name its type to have that checked, as in
 * `load<Posterior>(path)`. A file holds only data, so loading a stranger's runs no code of theirs.
 */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- as with JSON.parse, only the file knows the type
export async function load<Value = any>(path: string): Promise<Value> {
  if (typeof path !== 'string') throw new TypeError(`load: expected the path of a file, got ${describe(path)}.`);
  try {
    if (/\.(csv|npy)$/i.test(path))
      throw new Error('only a .json file keeps a whole result. Open this one with readTable or readSeries.');
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error('this is a folder or a device.');
    requireFewBytes(stats.size);
    return fromJson(readFileSync(path, 'utf8').replace(/^\ufeff/, '')) as Value;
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

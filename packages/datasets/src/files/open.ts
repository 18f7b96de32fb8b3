import { basename } from 'node:path';
import { describe, Interrupted, is } from '@bochner/numerics';
import type { CellOptions } from './columns.js';
import * as formats from './formats/index.js';
import { readBytes, withSource } from './source.js';
import type { FormatOptions, OpenOptions, Table } from './table.js';
import { openText } from './text/open-text.js';

export type FileOptions = OpenOptions & CellOptions;

export const isColumn = is.either(is.text, is.integer(1));

export const FILE_RULES = {
  header: is.boolean,
  sheet: isColumn,
  missing: is.listOf(is.either(is.number, is.text)),
  decimal: is.oneOf(['.', ',']),
  dayFirst: is.boolean,
};

const START_BYTES = 256;

/** Opens a file of any format as a table for the time that `use` takes. Every error names the file. */
export async function withTable<T>(
  caller: string,
  path: string,
  options: FormatOptions,
  use: (table: Table) => T | Promise<T>,
): Promise<T> {
  if (typeof path !== 'string') throw new TypeError(`${caller}: expected the path of a file, got ${describe(path)}.`);
  try {
    return await withSource(path, async (source) => {
      const start = readBytes(source.descriptor, 0, START_BYTES).toString('latin1');
      const name = basename(path).toLowerCase().replace(/\.gz$/, '');
      const open = Object.values(formats).find((format) => format.matches(start, name))?.open ?? openText;
      return use(await open(source, options));
    });
  } catch (cause) {
    if (cause instanceof Interrupted) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(`${path}: ${code === 'ENOENT' ? 'there is no such file.' : message}`, { cause });
  }
}

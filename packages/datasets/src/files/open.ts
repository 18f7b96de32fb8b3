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

/* eslint-disable no-control-regex -- these are the first bytes of files */
const OTHER_FORMATS: [start: RegExp, advice: string][] = [
  [/^(\xff\xfe|\xfe\xff)/, 'UTF-16 text. Save it as "CSV UTF-8".'],
  [/^\xd0\xcf\x11\xe0/, 'an .xls workbook, or one with a password. Save it as .xlsx, without one.'],
  [/^PK.*opendocument/s, 'an OpenDocument file. Save it as .xlsx.'],
  [/^(PK\x03\x04|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)/, 'packed by zip, bzip2, xz or Zstandard. Unpack it first.'],
  [/^(MATLAB \d\.\d MAT|\x89HDF|CDF[\x01\x02\x05])/, 'a MATLAB, HDF5 or NetCDF file. Export it as CSV or .npy.'],
  [/^(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)/i, 'a web page or XML, and no table. Save its table as CSV.'],
];
/* eslint-enable no-control-regex */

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
      const [, other] = OTHER_FORMATS.find(([pattern]) => pattern.test(start)) ?? [];
      const open = Object.values(formats).find((format) => format.matches(start, name))?.open;
      if (other && !open) throw new Error(`it is ${other}`);
      return use(await (open ?? openText)(source, options));
    });
  } catch (cause) {
    if (cause instanceof Interrupted) throw cause;
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(`${path}: ${code === 'ENOENT' ? 'there is no such file.' : message}`, { cause });
  }
}

// A zip archive of .npy files. Each array is a column, and a single number named like a rate is the rate.
import { sizeOf } from '@bochner/numerics';
import { RATE_NAME, tableOfFields } from '../memory-table.js';
import { LIMITS, readWhole } from '../source.js';
import type { Format } from '../table.js';
import { unzip } from '../zip.js';
import { parseNpy } from './npy.js';

export const npz: Format = {
  matches: (start) => start.startsWith('PK\x03\x04') && start.includes('.npy'),

  async open(source) {
    const members = Object.entries(await unzip(readWhole(source), LIMITS.unpacked));
    const arrays = members.map(([file, { buffer, byteOffset, length }]) => {
      try {
        return { name: file.replace(/\.npy$/, ''), ...parseNpy(Buffer.from(buffer, byteOffset, length)) };
      } catch (cause) {
        throw new Error(`${file}: ${(cause as Error).message}`, { cause });
      }
    });
    const rate = arrays.find(({ name, shape }) => sizeOf(shape) === 1 && RATE_NAME.test(name));
    const fs = Number(rate?.fields()[0].values()[0]) || undefined;
    const columns = arrays.filter(({ shape }) => sizeOf(shape) > 1);
    const fields = columns.flatMap(({ name, fields }) => fields(name, columns.length > 1));
    return tableOfFields(fields.map((field) => ({ ...field, fs })));
  },
};

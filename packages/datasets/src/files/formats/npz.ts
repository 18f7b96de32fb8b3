// A zip archive of .npy files. Each array is a column, and a single number named like a rate is the rate.
import { sizeOf } from '@bochner/numerics';
import { RATE_NAME, tableOfFields } from '../memory-table.js';
import { LIMITS, readWhole } from '../source.js';
import type { Format } from '../table.js';
import { unzip } from '../zip.js';
import { npyFields } from './npy.js';
import { readNpyHeader } from './npy-header.js';

function within<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new Error(`${name}.npy: ${(cause as Error).message}`, { cause });
  }
}

export const npz: Format = {
  matches: (start) => start.startsWith('PK\x03\x04') && start.includes('.npy'),

  async open(source) {
    const members = await unzip(readWhole(source), /\.npy$/, LIMITS.unpacked);
    const arrays = [...members].map(([file, bytes]) => {
      const name = file.replace(/\.npy$/, '');
      const header = within(name, () => readNpyHeader((length) => bytes.subarray(0, length), bytes.length));
      const fields = (isWhole: boolean) =>
        within(name, () => npyFields(header, bytes.subarray(header.offset), name, isWhole));
      return { name, size: sizeOf(header.shape), fields };
    });
    // Other single values, such as a pickled record of settings, are passed over.
    const rate = arrays.find(({ name, size }) => size === 1 && RATE_NAME.test(name));
    const given = Number(rate?.fields(false)[0]?.values()[0]);
    const fs = given > 0 && given < Infinity ? given : undefined;
    const columns = arrays.filter(({ size }) => size > 1);
    return tableOfFields(
      columns.flatMap(({ fields }) => fields(columns.length > 1)).map((field) => ({ ...field, fs })),
    );
  },
};

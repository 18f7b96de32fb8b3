import { requireMemory } from '@bochner/numerics';
import { type Field, tableOfFields } from '../memory-table.js';
import { LIMITS, requireWithin } from '../source.js';
import type { Format } from '../table.js';

const MAX_ROWS = 1e8;

export const parquet: Format = {
  matches: (start) => start.startsWith('PAR1'),

  async open(source) {
    requireWithin(LIMITS.whole, source.size);
    const { readParquetColumns, readParquetLayout } = await import('./parquet-columns.js');
    const { rows, unpacked, columns } = readParquetLayout(source);
    requireWithin(LIMITS.unpacked, unpacked, 'it unpacks to');
    if (rows > MAX_ROWS) throw new Error(`it has ${rows} rows, and the limit is ${MAX_ROWS / 1e6} million.`);
    const fields = columns.map((column): Field => ({
      name: column.element.name,
      type: column.type,
      unit: column.unit,
      values: (most = rows) => readParquetColumns(source, [column], Math.min(most, rows))[0],
    }));
    return tableOfFields(fields, {
      readTogether(indices) {
        requireMemory(`reading ${rows} rows`, 2 * rows * indices.length, 'Read fewer columns, or split the file.');
        return readParquetColumns(
          source,
          indices.map((index) => columns[index]),
          rows,
        );
      },
    });
  },
};

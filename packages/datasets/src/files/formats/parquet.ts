import { requireMemory } from '@bochner/numerics';
import type { ColumnData, SchemaElement } from 'hyparquet';
import { room } from '../binary.js';
import { MILLISECONDS } from '../dates.js';
import { type Field, fieldOf, tableOfFields } from '../memory-table.js';
import { LIMITS, readWhole, requireWithin } from '../source.js';
import type { Format } from '../table.js';

// Numbers in place of Date objects, which would be slow and drop what is finer than a millisecond.
const PARSERS = {
  timestampFromMilliseconds: Number,
  timestampFromMicroseconds: (ticks: bigint) => Number(ticks) / 1e3,
  timestampFromNanoseconds: (ticks: bigint) => Number(ticks) / 1e6,
  dateFromDays: (days: number) => days * MILLISECONDS.day,
};

function typeOf({ type, converted_type, logical_type }: SchemaElement): 'date' | 'number' | 'other' {
  const meaning = logical_type?.type ?? converted_type ?? '';
  if (type === 'INT96' || /^(DATE|TIMESTAMP)/.test(meaning)) return 'date';
  return /^(INT|FLOAT|DOUBLE)/.test(type ?? '') || meaning === 'DECIMAL' ? 'number' : 'other';
}

function damaged(size: number, cause: Error): never {
  throw new Error(`its ${size} bytes of Parquet are cut short or damaged (${cause.message}).`, { cause });
}

export const parquet: Format = {
  matches: (start) => start.startsWith('PAR1'),

  async open(source) {
    const [{ parquetMetadataAsync, parquetRead, parquetSchema }, { compressors }] = await Promise.all([
      import('hyparquet'),
      import('hyparquet-compressors'),
    ]);
    const file = readWhole(source).buffer as ArrayBuffer;
    const metadata = await parquetMetadataAsync(file).catch((cause) => damaged(source.size, cause));
    const unpacked = metadata.row_groups.reduce((total, group) => total + Number(group.total_byte_size), 0);
    requireWithin(LIMITS.unpacked, unpacked, 'it unpacks to');
    const [rows, { children }] = [Number(metadata.num_rows), parquetSchema(metadata)];
    requireMemory(`reading ${rows} rows`, 2 * rows * children.length, 'Split the file into parts.');
    const columns = new Map(
      children.map(({ element }) => [
        element.name,
        typeOf(element) === 'other' ? new Array<unknown>(rows) : room(rows),
      ]),
    );
    const onChunk = ({ columnName, columnData, rowStart }: ColumnData): void => {
      const into = columns.get(columnName)!;
      if (Array.isArray(into)) for (let row = 0; row < columnData.length; row++) into[rowStart + row] = columnData[row];
      else for (let row = 0; row < columnData.length; row++) into[rowStart + row] = Number(columnData[row] ?? NaN);
    };
    await parquetRead({ file, metadata, compressors, parsers: PARSERS, onChunk }).catch((cause) =>
      damaged(source.size, cause),
    );
    return tableOfFields(
      children.map(({ element }): Field => ({
        ...fieldOf(element.name, columns.get(element.name)!),
        isDate: typeOf(element) === 'date',
      })),
    );
  },
};

// The columns of a Parquet file. Each lies in one chunk for each group of rows, and threads share out the chunks.
import { allocate, allocateShared, Interrupted, runTiles, type Task } from '@bochner/numerics';
import { type FileMetaData, parquetMetadata, parquetSchema, type SchemaElement } from 'hyparquet';
import type { Field } from '../memory-table.js';
import { readBytes, requireBytes, requireWithin, type Source } from '../source.js';
import { MAX_SHARED_COLUMNS } from '../table.js';
import { type Chunk, readChunk, typeOf } from './parquet-pages.js';

export interface ParquetColumn extends Pick<Field, 'type' | 'unit'> {
  element: SchemaElement;
  /** None if it holds lists or records. */
  chunks?: Chunk[];
}

const MAX_FOOTER_BYTES = 100e6;
const THREADS_FROM_VALUES = 2 ** 17;
const NS_PER_VALUE = 10;

function guarded<T>({ size }: Source, work: () => T): T {
  try {
    return work();
  } catch (cause) {
    if (cause instanceof Interrupted) throw cause;
    throw new Error(`its ${size} bytes of Parquet are cut short or damaged (${(cause as Error).message}).`, { cause });
  }
}

/** Parquet has no type for a duration. pandas stores whole numbers, and notes their unit. */
function durationUnits({ key_value_metadata: notes }: FileMetaData): Map<string, string | undefined> {
  const { columns = [] } = JSON.parse(notes?.find(({ key }) => key === 'pandas')?.value ?? '{}');
  return new Map(
    columns.map((column: Record<string, string>) => [
      column.field_name,
      /^timedelta64\[(\w+)\]/.exec(column.numpy_type)?.[1],
    ]),
  );
}

export function readParquetLayout(source: Source): { rows: number; unpacked: number; columns: ParquetColumn[] } {
  const { descriptor, size } = source;
  requireBytes(size, 12, 'its footer');
  const end = readBytes(descriptor, size - 8, 8);
  const length = end.toString('latin1', 4) === 'PAR1' ? Math.min(size, end.readUInt32LE() + 8) : 8;
  requireWithin(MAX_FOOTER_BYTES, length, 'its footer has');
  return guarded(source, () => {
    const metadata = parquetMetadata(readBytes(descriptor, size - length, length).buffer as ArrayBuffer);
    const chunks = new Map<string, Chunk[]>();
    let [rows, unpacked] = [0, 0];
    for (const group of metadata.row_groups) {
      for (const { meta_data: about } of group.columns) {
        const chunk = {
          firstRow: rows,
          rows: Number(group.num_rows),
          start: Number(about!.dictionary_page_offset || about!.data_page_offset),
          length: Number(about!.total_compressed_size),
          unpacked: Number(about!.total_uncompressed_size),
          codec: about!.codec,
        };
        if (!(
          Math.min(chunk.rows, chunk.start, chunk.length, chunk.unpacked) >= 0 && chunk.start + chunk.length <= size
        ))
          throw new Error('a column lies outside the file');
        unpacked += chunk.unpacked;
        const [name] = about!.path_in_schema;
        (chunks.get(name) ?? chunks.set(name, []).get(name)!).push(chunk);
      }
      rows += Number(group.num_rows);
    }
    if (rows !== Number(metadata.num_rows) || rows < 0) throw new Error('its groups of rows do not add up');
    const units = durationUnits(metadata);
    const columns = parquetSchema(metadata).children.map(({ element, children }): ParquetColumn => {
      if (children.length > 0 || element.repetition_type === 'REPEATED') return { element };
      const own = chunks.get(element.name) ?? [];
      if (own.length !== metadata.row_groups.length) throw new Error(`'${element.name}' is not in each group once`);
      return { element, type: typeOf(element), unit: units.get(element.name), chunks: own };
    });
    return { rows, unpacked, columns };
  });
}

interface Part {
  element: SchemaElement;
  chunk: Chunk;
  into: Float64Array;
}

export const readPart: Task<{ descriptor: number; parts: Part[] }> = {
  module: import.meta.url,
  name: 'readPart',
  run: ({ descriptor, parts }, tile) => readChunk(descriptor, parts[tile].chunk, parts[tile].element, parts[tile].into),
};

/** The first `rows` rows of each column. */
export function readParquetColumns(
  source: Source,
  columns: ParquetColumn[],
  rows: number,
): (Float64Array | unknown[])[] {
  const { descriptor } = source;
  const isShared = rows * columns.length > THREADS_FROM_VALUES && columns.length <= MAX_SHARED_COLUMNS;
  const results = columns.map(() => (isShared ? allocateShared : allocate)(rows));
  const partsOf = ({ element, chunks = [] }: ParquetColumn, index: number): Part[] =>
    chunks
      .filter((chunk) => chunk.firstRow < rows && chunk.rows > 0)
      .map((chunk) => ({ element, chunk, into: results[index].subarray(chunk.firstRow, chunk.firstRow + chunk.rows) }));
  const parts = columns.flatMap((column, index) => (column.type ? partsOf(column, index) : []));
  const nanoseconds = isShared ? NS_PER_VALUE * rows * columns.length : 0;
  return guarded(source, () => {
    runTiles(readPart, { descriptor, parts }, { label: 'Reading', tiles: parts.length, nanoseconds });
    return columns.map((column, index) => {
      if (column.type) return results[index];
      const texts: unknown[] = column.chunks ? [] : [{}];
      for (const { chunk, element, into } of partsOf(column, index)) readChunk(descriptor, chunk, element, into, texts);
      const [places, cells] = [results[index], [] as unknown[]];
      for (let row = 0; row < rows; row++) cells.push(places[row] >= 0 ? texts[places[row]] : null);
      return cells;
    });
  });
}

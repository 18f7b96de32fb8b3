// Tables of the formats whose cells have types: columns of numbers or of mixed values, and grids as in a spreadsheet.
import { allocate, sizeOf } from '@bochner/numerics';
import { kindOf, readCell } from './cells.js';
import { layoutOf } from './layout.js';
import { type Column, headingOf, type Request, requireColumns, SAMPLE_ROWS, type Table } from './table.js';

/** A column, whose values are made when they are wanted. Those of a `Float64Array` are numbers, or else dates. */
export interface Field extends Partial<Pick<Column, 'unit' | 'shape' | 'fs'>> {
  name?: string;
  isDate?: boolean;
  /** A new array of the first `rows` rows, or of all. */
  values(rows?: number): Float64Array | readonly unknown[];
}

/** What a single number beside the columns is called if it is their rate. */
export const RATE_NAME = /^(fs|sr|sfreq|srate|sampl(e|ing)[ _]?(rate|freq(uency)?))$/i;

const MAX_SAMPLED_CELLS = 20_000;
const MAX_DATE = 8.64e15;

function textOf(value: unknown, isDate = false): string {
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  if (value instanceof Date || (isDate && Math.abs(value as number) < MAX_DATE))
    return new Date(value as number).toISOString().replace('T00:00:00.000Z', '');
  return typeof value === 'object' ? '(nested data)' : String(value).trim();
}

function read(field: Field, request: Request): Float64Array {
  const values = field.values();
  const isNumeric = request.as === 'plain' || request.as === '.' || request.as === ',';
  if (values instanceof Float64Array && request.as !== 'text' && (isNumeric || field.isDate)) return values;
  const result = allocate(values.length);
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    result[row] = isNumeric && typeof value === 'number' ? value : readCell(textOf(value, field.isDate), request);
  }
  return result;
}

export function tableOfFields(fields: readonly Field[], place = (row: number) => `row ${row + 1}`): Table {
  if (fields.length === 0) throw new Error('the file holds no data.');
  requireColumns(fields.length);
  const sampled = Math.max(8, Math.min(SAMPLE_ROWS, Math.floor(MAX_SAMPLED_CELLS / fields.length)));
  const columns = fields.map((field, index): Column => {
    const { name, unit, shape, fs, isDate } = field;
    const first = field.values(shape ? 1 : sampled);
    const sample = Array.from(first.slice(0, sampled), (value) => textOf(value, isDate));
    const heading = headingOf(index, name, unit);
    let kind = first instanceof Float64Array ? (isDate ? 'date' : 'number') : kindOf(sample);
    if (kind === 'empty')
      kind = kindOf(
        Array.from(field.values(), (value) => textOf(value))
          .filter(Boolean)
          .slice(0, sampled),
      );
    return { ...heading, ...(unit && { name: name!, unit }), kind, sample, shape, fs };
  });
  return {
    columns,
    read: (requests) => requests.map((request) => read(fields[request.index], request)),
    cell({ index, shape = [] }, row) {
      const cells = fields[index].values(row + 1).slice(row * sizeOf(shape));
      return textOf(
        (shape.length > 0 ? cells.find((value) => !Number.isFinite(value)) : undefined) ?? cells[0],
        fields[index].isDate,
      );
    },
    place,
  };
}

export function fieldOf(name: string | undefined, values: Float64Array | readonly unknown[]): Field {
  return { name, values: (rows) => values.slice(0, rows) };
}

/** Rows of values, with the titles, headers and empty rows that people put in. */
export function tableOfGrid(grid: readonly (readonly unknown[])[], header?: boolean): Table {
  const filled = grid.flatMap((cells, index) => (cells.some((cell) => textOf(cell) !== '') ? [index] : []));
  const texts = (index: number): string[] => Array.from(grid[index], (cell) => textOf(cell));
  const head = filled.slice(0, 2 * SAMPLE_ROWS).map((index) => ({ line: index + 1, cells: texts(index) }));
  const stride = Math.ceil(filled.length / SAMPLE_ROWS);
  const later = filled.filter((_, row) => row >= SAMPLE_ROWS && row % stride === 0).map(texts);
  const { columns, start } = layoutOf(head, later, header);
  const rows = filled.slice(start);
  const place = (row: number): string => `row ${rows[row] + 1}`;
  const long = rows.findIndex((index) => grid[index].slice(columns.length).some((cell) => textOf(cell) !== ''));
  if (long >= 0) throw new Error(`${place(long)} has more than the table's ${columns.length} values.`);
  const fields = columns.map(({ index }) => ({
    values: (count?: number) => rows.slice(0, count).map((row) => grid[row][index]),
  }));
  const gap = rows.find((index, row) => rows[row + 1] > index + 1);
  return {
    ...tableOfFields(fields, place),
    columns,
    firstEmptyRow: () => (gap === undefined ? undefined : `row ${gap + 2}`),
  };
}

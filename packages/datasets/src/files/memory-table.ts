// Tables of the formats whose cells have types: columns of numbers or of mixed values, and grids as in a spreadsheet.
import { allocate, sizeOf } from '@bochner/numerics';
import { kindOf, NESTED, readCell } from './cells.js';
import { footerOf, TAIL_ROWS } from './footer.js';
import { layoutOf, type Row } from './layout.js';
import { type Column, HEAD_ROWS, headingOf, type Request, requireColumns, SAMPLE_ROWS, type Table } from './table.js';

type Values = Float64Array | readonly unknown[];

/** A column, whose values are made when they are wanted. */
export interface Field extends Pick<Column, 'unit' | 'shape' | 'fs' | 'isRaw' | 'warning'> {
  name?: string;
  /** Set if the values are a `Float64Array`. Dates are milliseconds since 1970. */
  type?: 'number' | 'date';
  /** The first `rows` rows, or all. The caller may change them. */
  values(rows?: number): Values;
}

interface FieldsOptions {
  place?: Table['place'];
  /** The values of the fields at these indices, for a format that reads several faster than one after another. */
  readTogether?(indices: number[]): Values[];
}

/** What a single number beside the columns is called if it is their rate. */
export const RATE_NAME = /^(fs|sr|sfreq|srate|sampl(e|ing)[ _]?(rate|freq(uency)?))$/i;

const MAX_SAMPLED_CELLS = 20_000;
const LATER_ROWS = 100;
const MAX_DATE = 8.64e15;
const MAX_CELLS = 1e8;

/** For cells that are JavaScript values, of which a small file with ragged rows may imply any number. */
export function requireCells(rows: number, columns: number): void {
  if (rows * columns > MAX_CELLS)
    throw new Error(`it spans ${rows} rows by ${columns} columns, and the limit is ${MAX_CELLS / 1e6} million cells.`);
}

function textOf(value: unknown, isDate = false): string {
  if (typeof value === 'string') return value.trim();
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  if ((isDate || value instanceof Date) && Math.abs(value as number) < MAX_DATE)
    return new Date(value as number).toISOString().replace('T00:00:00.000Z', '');
  return typeof value === 'object' && !(value instanceof Date) ? NESTED : String(value);
}

function isFilled(value: unknown): boolean {
  return typeof value === 'string' ? value.trim() !== '' : value !== null && value !== undefined;
}

function read({ type }: Field, values: Values, request: Request): Float64Array {
  const isNumeric = request.as === 'plain' || request.as === '.' || request.as === ',';
  const isDate = request.as === 'dayFirst' || request.as === 'monthFirst';
  if (type && (isNumeric || (isDate && type === 'date'))) return values as Float64Array;
  const result = allocate(values.length);
  // Labels repeat, and making their text is slow.
  const places = request.as === 'text' ? new Map<unknown, number>() : undefined;
  for (let row = 0; row < values.length; row++) {
    const value = values[row];
    const known = isNumeric && typeof value === 'number' ? value : places?.get(value);
    result[row] =
      known ?? (isDate && value instanceof Date ? value.getTime() : readCell(textOf(value, type === 'date'), request));
    if (known === undefined && places && places.size < MAX_SAMPLED_CELLS) places.set(value, result[row]);
  }
  return result;
}

// Not an object literal: its getter would start life in the old generation, and keep the file's arrays until a full collection.
class FieldColumn implements Omit<Column, 'index' | 'name' | 'named' | 'kind'> {
  readonly #field: Field;
  readonly #sampled: number;
  #sample?: string[];

  constructor(field: Field, sampled: number) {
    this.#field = field;
    this.#sampled = sampled;
  }

  get sample(): string[] {
    return (this.#sample ??= this.textsOf(this.#field.values(this.#field.shape ? 1 : this.#sampled)));
  }

  textsOf(values: Values): string[] {
    return Array.from(values.slice(0, this.#sampled), (value) => textOf(value, this.#field.type === 'date'));
  }
}

function columnOf(field: Field, index: number, sampled: number): Column {
  const { name, unit, shape, fs, type, isRaw, warning } = field;
  const own = new FieldColumn(field, sampled);
  const about = { kind: type ?? ('empty' as const), isTyped: type !== undefined, shape, fs, isRaw, warning };
  const column: Column = Object.assign(own, headingOf(index, name), unit && { unit, ...(name && { name }) }, about);
  if (column.kind === 'empty') column.kind = kindOf(column.sample);
  if (column.kind === 'empty') column.kind = kindOf(own.textsOf((field.values() as unknown[]).filter(isFilled)));
  return column;
}

function tableOf(columns: Column[], fields: readonly Field[], options: FieldsOptions): Table {
  const { place = (row) => `row ${row + 1}`, readTogether } = options;
  return {
    columns,
    read(requests) {
      const all = readTogether?.(requests.map(({ index }) => index));
      return requests.map((request, at) =>
        read(fields[request.index], all?.[at] ?? fields[request.index].values(), request),
      );
    },
    cell({ index, shape = [] }, row) {
      const cells = fields[index].values(row + 1).slice(row * sizeOf(shape));
      const odd = shape.length > 0 ? cells.find((value) => !Number.isFinite(value)) : undefined;
      return textOf(odd ?? cells[0], fields[index].type === 'date');
    },
    place,
  };
}

export function tableOfFields(fields: readonly Field[], options: FieldsOptions = {}): Table {
  if (fields.length === 0) throw new Error('the file holds no data.');
  requireColumns(fields.length);
  const sampled = Math.max(8, Math.min(SAMPLE_ROWS, Math.floor(MAX_SAMPLED_CELLS / fields.length)));
  return tableOf(
    fields.map((field, index) => columnOf(field, index, sampled)),
    fields,
    options,
  );
}

export function fieldOf(name: string | undefined, values: readonly unknown[]): Field {
  return { name, values: (rows) => values.slice(0, rows) };
}

/** Rows of values, with the titles, headers, footers and empty rows that people put in. */
export function tableOfGrid(grid: readonly (readonly unknown[])[], header?: boolean): Table {
  const filled = [...grid.keys()].filter((index) => grid[index].some(isFilled));
  const rowAt = (index: number): Row => ({ line: index + 1, cells: Array.from(grid[index], (cell) => textOf(cell)) });
  const head = filled.slice(0, HEAD_ROWS).map(rowAt);
  const footer = footerOf(filled.slice(-TAIL_ROWS).map(rowAt), head);
  filled.length -= footer.rows.length;
  const stride = Math.ceil(filled.length / LATER_ROWS);
  const later = filled.filter((_, row) => row >= SAMPLE_ROWS && row % stride === 0).map((index) => rowAt(index).cells);
  const { columns, start } = layoutOf(head.slice(0, filled.length), later, header);
  const rows = filled.slice(start);
  requireCells(rows.length, columns.length);
  const place = (row: number): string => `row ${rows[row] + 1}`;
  const long = rows.findIndex((index) => grid[index].findLastIndex(isFilled) >= columns.length);
  if (long >= 0) throw new Error(`${place(long)} has more than the table's ${columns.length} values.`);
  const fields = columns.map(({ index }) => ({
    values: (count?: number) => rows.slice(0, count).map((row) => grid[row][index]),
  }));
  const gap = rows.find((index, row) => rows[row + 1] > index + 1);
  return {
    ...tableOf(columns, fields, { place }),
    warnings: footer.warnings,
    firstEmptyRow: () => (gap === undefined ? undefined : `row ${gap + 2}`),
  };
}

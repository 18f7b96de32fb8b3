// What every format is read as. A table knows its columns and their first cells, and reads the rest on demand.
import type { DecimalMark } from './numbers.js';
import type { Source } from './source.js';

export type Kind = 'number' | 'date' | 'clock' | 'text' | 'empty';

export interface Column {
  /** Its place in the file, from 0. */
  index: number;
  /** From the header, or 'column 1' and so on. */
  name: string;
  unit?: string;
  named: boolean;
  kind: Kind;
  /** The first few hundred cells. */
  sample: readonly string[];
  /** Set if each row holds an array, such as an image. */
  shape?: readonly number[];
  /** Samples a second, if the file says. */
  fs?: number;
  /** The file stores its numbers or dates as such, so they have no spelling to settle. */
  isTyped?: boolean;
  /** It holds an instrument's whole numbers, perhaps scaled. All are finite, and none is a code for a missing value. */
  isRaw?: boolean;
  warning?: string;
}

/**
 * How cells become numbers. '.' and ',' are decimal marks, and 'plain' takes no comma at all. Dates become milliseconds since
 * 1970, clocks milliseconds since midnight, and text its place among the request's `levels`.
 */
export type Reading = 'plain' | DecimalMark | 'dayFirst' | 'monthFirst' | 'clock' | 'text';

export interface Request {
  index: number;
  as: Reading;
  /** For 'text': each distinct cell with its number. Reading fills it. */
  levels?: Map<string, number>;
}

/** An event in a recording. */
export interface Annotation {
  /** In seconds from the first sample. */
  onset: number;
  /** In seconds. */
  duration?: number;
  text: string;
}

export interface Table {
  columns: Column[];
  /** The values for each request: NaN where a cell is missing, and Infinity where it cannot be read that way. */
  read(requests: readonly Request[]): Float64Array[];
  /** A cell as the file has it. This and the next two may be used only after `read`. */
  cell(column: Column, row: number): string;
  /** Such as 'line 7'. */
  place(row: number): string;
  /** The place of the first empty row between rows of data. */
  firstEmptyRow?(): string | undefined;
  separator?: string;
  /** What was left out of the file. */
  warnings?: string[];
  /** The names come from a comment, which may be no header. */
  hasDoubtfulNames?: boolean;
  /** The column that the format itself calls the class, or the file beside it that holds the classes. */
  labels?: { column: string } | { path: string };
  recording?: { annotations(): Annotation[]; startTime?(): string | undefined };
}

export interface OpenOptions {
  /** Whether the table has a row of names. Default: as it looks. */
  header?: boolean;
  /** Of a workbook, by name or by position from 1. Needed when several sheets hold a table. */
  sheet?: string | number;
  /** Needed only when the file leaves it open whether 1,234 is about one or a thousand. */
  decimal?: DecimalMark;
}

export interface FormatOptions extends OpenOptions {
  /** Set if no column will be singled out, so that a matrix may stay in one piece. */
  keepsMatrix?: boolean;
}

export interface Format {
  /** From the file's first bytes, and its name in lower case without '.gz'. */
  matches(start: string, name: string): boolean;
  open(source: Source, options: FormatOptions): Table | Promise<Table>;
}

/** How many rows the layout of a table is judged by. */
export const SAMPLE_ROWS = 400;
/** With room for titles and a header above those. */
export const HEAD_ROWS = 500;

/** Sending shared arrays to a thread takes time as the square of their number. */
export const MAX_SHARED_COLUMNS = 2000;

const MAX_COLUMNS = 100_000;

export function requireColumns(count: number): void {
  if (count > MAX_COLUMNS)
    throw new Error(`it has ${count} columns, and the limit is ${MAX_COLUMNS}. If each row is a series, transpose it.`);
}

const UNIT_IN_NAME = /^(.{1,200}?) {0,9}[([（]([^()[\]]{1,100})[)\]）]$/;
// What pandas calls an index that has no name.
const NO_NAME = /^(unnamed: \d+|__index_level_\d+__|#)$/i;

/** The name and the unit in a heading such as 'level (m)'. */
export function headingOf(index: number, heading = '', unitBelow?: string): Omit<Column, 'kind' | 'sample'> {
  const text = heading.trim().replace(NO_NAME, '');
  const [, name = text, unit = unitBelow?.replace(/^[([-]|[)\]]$/g, '')] = UNIT_IN_NAME.exec(text) ?? [];
  return { index, name: name || `column ${index + 1}`, unit: unit || undefined, named: Boolean(name) };
}

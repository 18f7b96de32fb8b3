// A text table. Its first lines show the layout, and the rest is read in tiles, so the text is never in memory as a whole.
import { allocate, allocateShared, requireMemory, runTiles } from '@bochner/numerics';
import { isWord } from '../cells.js';
import { type Layout, layoutOf, type Row } from '../layout.js';
import { roughNumber } from '../numbers.js';
import { readBytes, type Source } from '../source.js';
import { type Column, headingOf, type OpenOptions, type Request, SAMPLE_ROWS, type Table } from '../table.js';
import { isComment, isIgnored, separatorOf, split } from './fields.js';
import { MAX_LINE_BYTES, NEWLINE, readText, type TextFile, type Tiles, tilesOf } from './lines.js';
import { finishQuotedRows, LINE, type Scan, scanTile } from './scan.js';

const HEAD_BYTES = 2 ** 16;
// With very long lines, a few are enough to judge by.
const [ENOUGH_BYTES, ENOUGH_LINES] = [2 ** 18, 24];
const [PROBES, PROBE_BYTES] = [8, 2 ** 12];
const THREADS_FROM_BYTES = 2 ** 21;
const NS_PER_BYTE = 3;
const RATE = /\b(?:fs|sampl(?:e|ing)[ _]?(?:rate|freq(?:uency)?))\b[\s:=,;"]*(\d[\d.]*(?:,\d+)?)[\s,;"]*(k?)Hz/i;

function linesOf(bytes: Buffer): string[] {
  return new TextDecoder().decode(bytes).split(/\r?\n/);
}

function readHead(file: TextFile): string[] {
  for (let length = HEAD_BYTES; ; length *= 4) {
    const bytes = readText(file, 0, Math.min(file.size, length));
    if (bytes.includes(0))
      throw new Error(
        'it holds zero bytes, so it is not UTF-8 text, and it is no xlsx, Parquet, .npy, .npz, WAV, EDF, IDX or CIFAR file. Save it as "CSV UTF-8".',
      );
    const lines = linesOf(bytes);
    if (length >= file.size) return lines;
    const count = lines.filter((line) => !isIgnored(line)).length;
    if (count > (length < ENOUGH_BYTES ? SAMPLE_ROWS : ENOUGH_LINES) || (length > MAX_LINE_BYTES && count > 1))
      return lines.slice(0, -1);
    if (length > MAX_LINE_BYTES) throw new Error(`no row ends within the limit of ${MAX_LINE_BYTES / 1e6} MB.`);
  }
}

/** A few lines from all over the file, for columns that start out empty. */
function probe(file: TextFile): string[] {
  return Array.from({ length: file.size > 4 * PROBE_BYTES ? PROBES : 0 }, (_, index) => {
    const end = Math.floor((file.size * (index + 1 + PROBES)) / (2 * PROBES));
    return linesOf(readText(file, end - PROBE_BYTES, end))
      .slice(1, -1)
      .slice(-ENOUGH_LINES);
  }).flat();
}

function rowsOf(head: string[], decimal: OpenOptions['decimal']): { rows: Row[]; separator: string } {
  const kept = head.flatMap((text, index) => (isIgnored(text) ? [] : [index])).slice(0, 2 * SAMPLE_ROWS);
  const texts = kept.map((index) => head[index]);
  const separator = separatorOf(texts, decimal);
  let next = 0;
  const rows = split(texts, separator).map((cells) => {
    const line = kept[next] + 1;
    next += cells.join('').split('\n').length;
    return { line, cells };
  });
  return { rows, separator };
}

/** The names in the last comment above the data, as NumPy writes them. */
function namesInComment(above: string[], separator: string, width: number): string[] | undefined {
  const last = above.findLast((line) => /[\p{L}\d]/u.test(line));
  if (!last || !isComment(last)) return undefined;
  const [names = []] = split([last.replace(/^\s*[#%/]+ */, '')], separator);
  return width > 1 && names.length === width && names.every((name) => !name || isWord(name)) ? names : undefined;
}

function startOfLine(file: TextFile, line: number): number {
  let at = readBytes(file.descriptor, 0, 3).toString('hex') === 'efbbbf' ? 3 : 0;
  while (line > 1) {
    const bytes = readText(file, at, Math.min(file.size, at + HEAD_BYTES));
    let offset = 0;
    for (; offset < bytes.length && line > 1; offset++) if (bytes[offset] === NEWLINE) line--;
    at += offset;
  }
  return at;
}

const isRow = (state: number): boolean => state === LINE.data || state === LINE.short;

class TextTable implements Table {
  readonly columns: Column[];
  readonly separator: string;
  hasDoubtfulNames = false;
  readonly #file: TextFile;
  readonly #usualWidth: number;
  readonly #firstLine: number;
  #tiles?: Tiles;
  #lines: Uint8Array = new Uint8Array(0);
  #rows = 0;

  constructor(file: TextFile, separator: string, { columns, usualWidth }: Layout, firstLine: number) {
    [this.#file, this.separator, this.columns] = [file, separator, columns];
    [this.#usualWidth, this.#firstLine] = [usualWidth, firstLine];
  }

  read(requests: readonly Request[]): Float64Array[] {
    const file = this.#file;
    const tiles = (this.#tiles ??= tilesOf(file, startOfLine(file, this.#firstLine), this.#firstLine));
    const count = tiles.firstLines.at(-1)!;
    requireMemory(`reading ${count} rows`, count * requests.length, 'Read fewer columns, or split the file.');
    // Threads have no way to hand back text.
    const isShared = file.size > THREADS_FROM_BYTES && requests.every(({ as }) => as !== 'text');
    this.#lines = new Uint8Array(allocateShared(Math.ceil(count / 8)).buffer, 0, count);
    const scan: Scan = {
      ...tiles,
      file,
      separator: this.separator,
      width: this.columns.length,
      usualWidth: this.#usualWidth,
      startsWithText: this.columns[0].kind === 'text',
      requests,
      results: requests.map(() => (isShared ? allocateShared : allocate)(count)),
      lines: this.#lines,
      unfinished: allocateShared(tiles.starts.length - 1),
    };
    const nanoseconds = isShared ? NS_PER_BYTE * file.size : 0;
    runTiles(scanTile, scan, { label: 'Reading', tiles: scan.unfinished.length, nanoseconds });
    finishQuotedRows(scan);
    return this.#keepRows(scan.results);
  }

  /** Refuses the first faulty line, and closes up the lines that hold no row. */
  #keepRows(results: Float64Array[]): Float64Array[] {
    const lines = this.#lines;
    let rows = 0;
    for (let line = 0; line < lines.length; line++) {
      const from = line;
      for (; line < lines.length; line++) {
        if (lines[line] === LINE.data) continue;
        if (lines[line] >= LINE.short) this.#judge(line);
        if (!isRow(lines[line])) break;
      }
      if (rows < from && line > from) for (const values of results) values.copyWithin(rows, from, line);
      rows += line - from;
    }
    this.#rows = rows;
    return results.map((values) => values.subarray(0, rows));
  }

  #judge(line: number): void {
    const [state, place] = [this.#lines[line], `line ${this.#firstLine + line}`];
    if (state > LINE.long) throw new Error(`${place} opens a quote that is not closed at the end of its field.`);
    const fault = (): string =>
      `${place} has ${this.#cellsAt(line).length} fields, but the table has ${this.#usualWidth}`;
    if (state === LINE.long) throw new Error(`${fault()}.`);
    const { size } = this.#file;
    if (line === this.#lines.length - 1 && readText(this.#file, size - 1, size)[0] !== NEWLINE)
      throw new Error(`${fault()}. The file may be cut short.`);
    // Between spaces, nothing shows which field is left out. A last row may end early, as a year of months does.
    if (this.separator === ' ' && this.#lines.subarray(line + 1).some(isRow))
      throw new Error(`${fault()}. Write NaN where a value is missing.`);
  }

  #lineOf(row: number): number {
    if (row === this.#rows - 1) return this.#lines.findLastIndex(isRow);
    let left = row;
    return this.#lines.findIndex((state) => isRow(state) && left-- === 0);
  }

  #cellsAt(line: number): string[] {
    const { starts, firstLines } = this.#tiles!;
    const tile = firstLines.findLastIndex((first) => first <= line);
    const texts = linesOf(readText(this.#file, starts[tile], starts[tile + 1])).slice(line - firstLines[tile]);
    const length = 1 + this.#lines.subarray(line + 1).findIndex((state) => state !== LINE.continued);
    return split(texts.slice(0, length || undefined), this.separator)[0] ?? [];
  }

  cell({ index }: Column, row: number): string {
    return this.#cellsAt(this.#lineOf(row))[index] ?? '';
  }

  place(row: number): string {
    return `line ${this.#firstLine + this.#lineOf(row)}`;
  }

  firstEmptyRow(): string | undefined {
    const line = this.#lines.indexOf(LINE.empty);
    return line >= 0 && line < this.#lines.findLastIndex(isRow) ? `line ${this.#firstLine + line}` : undefined;
  }
}

/** Values separated by commas, semicolons, tabs, bars or spaces. */
export function openText(source: Source, { header, decimal }: OpenOptions): Table {
  const hasLoneReturns = /\r[^\n]/.test(readBytes(source.descriptor, 0, HEAD_BYTES).toString('latin1'));
  const file = { descriptor: source.descriptor, size: source.size, hasLoneReturns };
  const head = readHead(file);
  const { rows, separator } = rowsOf(head, decimal);
  const later = probe(file).filter((line) => !isIgnored(line));
  const layout = layoutOf(rows, split(later, separator), header);
  const { columns, start, usualWidth } = layout;
  const hasNames = columns.some(({ named }) => named);
  const rename = (names: string[]): void =>
    columns.forEach((column, index) => Object.assign(column, headingOf(index, names[index])));
  if (separator === ' ' && columns.length > usualWidth && columns.at(-1)!.kind === 'empty') {
    // Names with spaces in them line up with their columns only if wider gaps set them apart.
    const names = head[rows[start - 1].line - 1].trim().split(/\s{2,}/);
    columns.length = usualWidth;
    rename(names.length === usualWidth ? names : []);
  }
  const above = head.slice(0, rows[start].line - 1);
  const commented = hasNames || header === false ? undefined : namesInComment(above, separator, columns.length);
  if (commented) rename(commented);
  const rate = RATE.exec(above.join('\n'));
  if (rate) for (const column of columns) column.fs = roughNumber(rate[1]) * (rate[2] ? 1000 : 1) || undefined;
  // Rows that start like comments may lie between the header and the first row that does not.
  const firstLine =
    hasNames && columns[0].kind === 'text'
      ? rows[start - 1].line + rows[start - 1].cells.join('').split('\n').length
      : rows[start].line;
  return Object.assign(new TextTable(file, separator, layout, firstLine), { hasDoubtfulNames: Boolean(commented) });
}

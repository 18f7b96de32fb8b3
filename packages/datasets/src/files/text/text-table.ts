// The rows of a text file. They are read in tiles, so the text is never in memory as a whole.
import { allocate, allocateShared, requireMemory, runTiles } from '@bochner/numerics';
import type { Layout } from '../layout.js';
import { readBytes } from '../source.js';
import { type Column, MAX_SHARED_COLUMNS, type Request, type Table } from '../table.js';
import { split } from './fields.js';
import { linesOf, NEWLINE, readText, type TextFile, type Tiles, tilesOf } from './lines.js';
import { finishQuotedRows, joinLevels, LEVELS_BYTES, LINE, type Scan, scanTile } from './scan.js';

const CHUNK_BYTES = 2 ** 16;
const THREADS_FROM_BYTES = 2 ** 20;
const NS_PER_BYTE = 1.5;

function startOfLine(file: TextFile, line: number): number {
  let at = readBytes(file.descriptor, 0, 3).toString('hex') === 'efbbbf' ? 3 : 0;
  while (line > 1) {
    const bytes = readText(file, at, Math.min(file.size, at + CHUNK_BYTES));
    let offset = 0;
    for (; offset < bytes.length && line > 1; offset++) if (bytes[offset] === NEWLINE) line--;
    at += offset;
  }
  return at;
}

const isRow = (state: number): boolean => state === LINE.data || state === LINE.short;

export class TextTable implements Table {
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
    // Threads have little room to hand back text.
    const texts = requests.flatMap(({ as, index }) => (as === 'text' ? [...new Set(this.columns[index].sample)] : []));
    const isShared =
      file.size > THREADS_FROM_BYTES &&
      requests.length <= MAX_SHARED_COLUMNS &&
      JSON.stringify(texts).length < LEVELS_BYTES / 4;
    const tileCount = tiles.starts.length - 1;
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
      unfinished: allocateShared(tileCount),
      tileLevels:
        isShared && texts.length > 0
          ? new Uint8Array(allocateShared((tileCount * LEVELS_BYTES) / 8).buffer)
          : undefined,
    };
    const nanoseconds = isShared ? NS_PER_BYTE * file.size : 0;
    runTiles(scanTile, scan, { label: 'Reading', tiles: tileCount, nanoseconds });
    joinLevels(scan);
    finishQuotedRows(scan);
    return this.#keepRows(scan.results);
  }

  /** Refuses the first faulty line, and closes up the lines that hold no row. */
  #keepRows(results: Float64Array[]): Float64Array[] {
    const lines = this.#lines;
    this.#rows = lines.length;
    const bytes = Buffer.from(lines.buffer, 0, lines.length);
    if (Object.values(LINE).every((state) => state === LINE.data || !bytes.includes(state))) return results;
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

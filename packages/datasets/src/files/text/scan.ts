// Reads the wanted fields of every line into one array for each request. The assembly reads the usual cells from their bytes,
// and lists the others, which are read here as strings.
import { isAscii } from 'node:buffer';
import { checkpoint, type Task } from '@bochner/numerics';
import { readCell } from '../cells.js';
import type { Request } from '../table.js';
import { MAX_EXPONENT, powersOfTen, simd } from './assembly.js';
import { isComment, isIgnored, split } from './fields.js';
import { NEWLINE, readTextWith, type TextFile, type Tiles } from './lines.js';
import { RecentCells } from './recent-cells.js';

/** What a line turned out to be. 'continued' is the rest of a row with a line end in quotes. */
export const LINE = { data: 0, empty: 1, comment: 2, continued: 3, short: 4, long: 5, strayQuote: 6, openQuote: 7 };

export interface Scan extends Tiles {
  file: TextFile;
  separator: string;
  /** A row with fewer fields than `usualWidth` is short, and one with a value beyond `width` is long. */
  width: number;
  usualWidth: number;
  /** Whether a row may start with a sign that otherwise opens a comment, as '#12' does. */
  startsWithText: boolean;
  requests: readonly Request[];
  /** For each request, with an entry for each line. */
  results: Float64Array[];
  /** One of `LINE` for each line. */
  lines: Uint8Array;
  /** For each tile that ends within quotes, the byte at which that row starts. */
  unfinished: Float64Array;
  /** If threads read text: for each tile, `LEVELS_BYTES` in which it lists its own levels as JSON. */
  tileLevels?: Uint8Array;
}

// How the assembly takes a field: not at all, by listing it, as a timestamp, or else as a number with this decimal mark.
const [SKIPPED, LISTED, TIMESTAMP, COMMA, POINT, NO_MARK] = [0, 1, 2, 44, 46, 256];
// A field's record, in 32-bit words.
const [FIELD_WORDS, WAY, RESULTS] = [8, 6, 7];
const [LISTED_CELLS, MANY_CELLS] = [4096, 50];
export const LEVELS_BYTES = 2 ** 12;

function wayOf([first, ...others]: Request[], separator: string): number {
  if (!first) return SKIPPED;
  const isTime = ({ as }: Request): boolean => as === 'dayFirst' || as === 'monthFirst' || as === 'clock';
  if (isTime(first) && others.every(isTime)) return TIMESTAMP;
  if (first.as === 'text' || others.length > 0) return LISTED;
  return first.as !== ',' ? POINT : separator === ',' ? NO_MARK : COMMA;
}

/** What a line is that does not start like data. */
function kindOfLine(text: string, { startsWithText, separator, usualWidth }: Scan): number {
  if (!isIgnored(text)) return LINE.data;
  if (!isComment(text)) return LINE.empty;
  const isRow = startsWithText && /^[#%]\S/.test(text) && split([text], separator)[0].length === usualWidth;
  return isRow ? LINE.data : LINE.comment;
}

/** Gives the string between two addresses in `text`. Once many are wanted, cutting them from one string is quicker. */
function textReader(text: Buffer): (start: number, end: number) => string {
  const { byteOffset } = text;
  let [calls, whole] = [0, ''];
  return (start, end) => {
    if (++calls === MANY_CELLS && isAscii(text)) whole = text.toString('latin1');
    return whole
      ? whole.slice(start - byteOffset, end - byteOffset)
      : text.toString('utf8', start - byteOffset, end - byteOffset);
  };
}

/** One field's part of a tile. Its lines count from the tile's first. */
class FieldReader {
  readonly way: number;
  readonly #requests: Request[];
  readonly #results: Float64Array[];
  /** What the assembly writes: numbers, or the times since the last cell that it listed. */
  readonly #quick: Float64Array;
  #lastListed = -1;

  constructor(requests: Request[], results: Float64Array[], quick: Float64Array, separator: string) {
    [this.#requests, this.#results, this.#quick, this.way] = [requests, results, quick, wayOf(requests, separator)];
  }

  /** Hands on what the assembly read since the last listed cell, up to the line `end`. */
  flush(end: number): void {
    const [quick, from] = [this.#quick, this.#lastListed + 1];
    if (this.way > TIMESTAMP) this.#results[0].set(quick.subarray(0, end));
    if (this.way !== TIMESTAMP) return;
    for (const times of this.#results)
      for (let line = from, known = times[from - 1]; line < end; line++) times[line] = known + quick[line];
  }

  read(cell: string, line: number): void {
    if (this.way > TIMESTAMP) return void (this.#quick[line] = readCell(cell, this.#requests[0]));
    this.flush(line);
    this.#lastListed = line;
    for (let own = 0; own < this.#requests.length; own++)
      this.#results[own][line] = readCell(cell, this.#requests[own]);
  }
}

/** Reads from the byte `from`, which starts the line `first`, to the end of `tile`. */
function scanRange(scan: Scan, from: number, first: number, tile: number): void {
  const { width, separator, requests } = scan;
  const count = scan.firstLines[tile + 1] - first;
  const wanted = Array.from({ length: width }, (): number[] => []);
  requests.forEach(({ index }, request) => wanted[index].push(request));
  const lengths = [
    powersOfTen().length,
    (FIELD_WORDS / 2) * width,
    Math.ceil(count / 8),
    2 * (LISTED_CELLS + width),
    count * requests.length,
  ];
  const [text, [powers, fields, stateRoom, list, quick]] = readTextWith(
    scan.file,
    from,
    scan.starts[tile + 1],
    lengths,
  );
  const [bytes, words] = [Buffer.from(text.buffer), new Int32Array(text.buffer)];
  const states = bytes.subarray(stateRoom.byteOffset, stateRoom.byteOffset + count).fill(LINE.data);
  powers.set(powersOfTen());
  fields.fill(0);
  const readers = wanted.map((own, field) => {
    const numbers = quick.subarray((own[0] ?? 0) * count);
    const results = own.map((request) => scan.results[request].subarray(first));
    const reader = new FieldReader(
      own.map((request) => requests[request]),
      results,
      numbers,
      separator,
    );
    const record = fields.byteOffset / 4 + FIELD_WORDS * field;
    [words[record + WAY], words[record + RESULTS]] = [reader.way, numbers.byteOffset];
    return reader;
  });
  const labels = wanted.map(([request, other]) =>
    other === undefined && requests[request]?.as === 'text'
      ? { recent: new RecentCells(bytes), places: scan.results[request].subarray(first) }
      : undefined,
  );

  const textAt = textReader(text);
  const { functions } = simd;
  const end = text.byteOffset + text.length;
  const one = powers.byteOffset + 16 * MAX_EXPONENT;
  functions.prepare(fields.byteOffset, width, scan.usualWidth, separator.charCodeAt(0), one, states.byteOffset, end);
  let [at, line] = [text.byteOffset, 0];
  while (at < end && states[line] !== LINE.openQuote) {
    const lineEnd = at + text.subarray(at - text.byteOffset).indexOf(NEWLINE);
    states[line] = kindOfLine(textAt(at, lineEnd < at ? end : lineEnd), scan);
    if (states[line] !== LINE.data) {
      [at, line] = [lineEnd < at ? end : lineEnd + 1, line + 1];
      continue;
    }
    at = functions.scan(at, line, list.byteOffset, list.byteOffset + 16 * LISTED_CELLS);
    line = functions.line.value;
    for (let word = list.byteOffset / 4, last = functions.listEnd.value / 4; word < last; word += 4) {
      const field = words[word] >> 1;
      const hasQuotes = words[word] & 1;
      const own = hasQuotes ? undefined : labels[field];
      const known = own?.recent.get(words[word + 2], words[word + 3]);
      if (known !== undefined) {
        own!.places[words[word + 1]] = known;
        continue;
      }
      const cell = textAt(words[word + 2], words[word + 3]).trim();
      readers[field].read(hasQuotes ? cell.replaceAll('""', '"') : cell, words[word + 1]);
      own?.recent.set(words[word + 2], words[word + 3], own.places[words[word + 1]]);
    }
  }
  for (const reader of readers) reader.flush(count);
  scan.lines.set(states, first);
  scan.unfinished[tile] = at < end ? from + at - text.byteOffset : -1;
}

export const scanTile: Task<Scan> = {
  module: import.meta.url,
  name: 'scanTile',
  run(scan, tile) {
    const { tileLevels } = scan;
    const requests = scan.requests.map((request) =>
      tileLevels && request.levels ? { ...request, levels: new Map() } : request,
    );
    scanRange({ ...scan, requests }, scan.starts[tile], scan.firstLines[tile], tile);
    const list =
      tileLevels && Buffer.from(JSON.stringify(requests.flatMap(({ levels }) => (levels ? [[...levels.keys()]] : []))));
    if (list && list.length < LEVELS_BYTES) tileLevels.set(list, tile * LEVELS_BYTES);
  },
};

/** Turns each tile's own places of texts into those of the requests. A tile with too many to list is read again here. */
export function joinLevels({ tileLevels, ...scan }: Scan): void {
  if (!tileLevels) return;
  const texts = [...scan.requests.keys()].filter((request) => scan.requests[request].levels);
  const lists = Buffer.from(tileLevels.buffer);
  for (let tile = 0, at = 0; tile < scan.unfinished.length; tile++, at += LEVELS_BYTES) {
    checkpoint();
    if (lists[at] === 0) scanTile.run(scan, tile);
    const levels: string[][] = JSON.parse(lists.toString('utf8', at, lists.indexOf(0, at)) || '[]');
    levels.forEach((own, text) => {
      const places = Float64Array.from(own, (level) => readCell(level, scan.requests[texts[text]]));
      const values = scan.results[texts[text]];
      for (let line = scan.firstLines[tile]; line < scan.firstLines[tile + 1]; line++)
        values[line] = places[values[line]];
    });
  }
}

/** Reads again each tile that began within quotes, from the start of that row. */
export function finishQuotedRows(scan: Scan): void {
  const { unfinished, lines, starts, firstLines } = scan;
  for (let tile = 0; tile + 1 < unfinished.length; tile++) {
    if (unfinished[tile] < 0) continue;
    // A quote that stays open through a whole tile is a slip.
    if (unfinished[tile] < starts[tile]) return;
    scanRange(scan, unfinished[tile], lines.indexOf(LINE.openQuote, firstLines[tile]), tile + 1);
  }
}

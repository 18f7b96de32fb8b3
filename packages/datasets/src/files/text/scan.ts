// Reads the wanted fields of every line from the bytes, into one array for each request. No string is made for a usual number.
import type { Task } from '@bochner/numerics';
import { readCell } from '../cells.js';
import type { Request } from '../table.js';
import { readDecimal } from './decimals.js';
import { isComment, isIgnored, split } from './fields.js';
import { NEWLINE, readText, RETURN, type TextFile, type Tiles } from './lines.js';
import { Timestamps } from './timestamps.js';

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
}

const [TAB, SPACE, QUOTE, COMMA, MINUS, POINT] = [9, 32, 34, 44, 45, 46];
// How a field is read quickly: not at all, as a timestamp, or else with this byte as the decimal mark.
const [SLOWLY, AS_TIMESTAMP, NO_MARK] = [0, 1, 256];
const CLOCK = /^ \d\d?:\d\d\S*( [AP]M\b)?/;

class Scanner {
  readonly #scan: Scan;
  readonly #bytes: Buffer;
  readonly #view: DataView;
  readonly #length: number;
  readonly #separator: number;
  /** These have an entry for each field. */
  readonly #requests: number[][];
  readonly #ways: Int32Array;
  readonly #targets: Float64Array[];
  readonly #timestamps: Timestamps[] = [];
  /** What the row being read has shown so far. */
  #state = LINE.data;
  #extraLines = 0;

  constructor(scan: Scan, text: Buffer) {
    this.#scan = scan;
    this.#bytes = Buffer.from(text.buffer);
    this.#view = new DataView(text.buffer);
    this.#length = text.length;
    this.#separator = scan.separator.charCodeAt(0);
    this.#requests = Array.from({ length: scan.width }, () => []);
    scan.requests.forEach(({ index }, request) => this.#requests[index].push(request));
    this.#targets = this.#requests.map(([request]) => scan.results[request ?? 0]);
    this.#ways = Int32Array.from(this.#requests, (own, field) => {
      const as = own.length > 0 ? scan.requests[own[0]].as : 'text';
      if (as === 'text' || own.length > 1) return SLOWLY;
      if (as === 'plain' || as === '.') return POINT;
      if (as === ',') return this.#separator === COMMA ? NO_MARK : COMMA;
      this.#timestamps[field] = new Timestamps(this.#bytes, this.#view);
      return AS_TIMESTAMP;
    });
  }

  #skipBlanks(at: number): number {
    const bytes = this.#bytes;
    while (bytes[at] === SPACE || bytes[at] === RETURN || (bytes[at] === TAB && this.#separator !== TAB)) at++;
    return at;
  }

  /** Where the field ends if only blanks follow `at`: at a separator, or at the line's end. Otherwise −1. */
  #endAfter(at: number): number {
    const next = this.#skipBlanks(at);
    const byte = this.#bytes[next];
    if (byte === NEWLINE || byte === this.#separator) return next;
    return this.#separator === SPACE && next > at ? next - 1 : -1;
  }

  /** The end of a field that is not in quotes. */
  #plainEnd(at: number): number {
    const [bytes, separator] = [this.#bytes, this.#separator];
    if (separator !== SPACE) {
      while (bytes[at] !== separator && bytes[at] !== NEWLINE) at++;
      return at;
    }
    while (bytes[at] > SPACE || (bytes[at] !== NEWLINE && this.#skipBlanks(at) === at)) at++;
    const mayHaveClock = bytes[at + 2] === 58 || bytes[at + 3] === 58;
    return at + ((mayHaveClock && CLOCK.exec(bytes.toString('latin1', at, at + 40))?.[0].length) || 0);
  }

  #readQuickly(field: number, at: number, line: number): number {
    const way = this.#ways[field];
    if (way === AS_TIMESTAMP) return this.#timestamps[field].read(at, this.#targets[field], line);
    return way === SLOWLY ? -1 : readDecimal(this.#bytes, this.#view, at, way, this.#targets[field], line);
  }

  #store(field: number, start: number, end: number, line: number, isQuoted: boolean): void {
    const { requests, results, width } = this.#scan;
    if (field >= width) {
      if (this.#skipBlanks(start) < end) this.#state = Math.max(this.#state, LINE.long);
      return;
    }
    const own = this.#requests[field];
    if (own.length === 0 || (isQuoted && this.#readQuickly(field, start, line) === end)) return;
    const text = this.#bytes.toString('utf8', start, end).trim();
    const cell = isQuoted ? text.replaceAll('""', '"') : text;
    for (const request of own) results[request][line] = readCell(cell, requests[request]);
    if (this.#ways[field] === AS_TIMESTAMP) this.#timestamps[field].learn(start, end, this.#targets[field][line]);
  }

  /** Reads a field of any form, and gives its end. */
  #readField(field: number, at: number, line: number): number {
    const bytes = this.#bytes;
    const start = this.#skipBlanks(at);
    if (bytes[start] === QUOTE) {
      let [close, newlines] = [start + 1, 0];
      for (; close < this.#length && (bytes[close] !== QUOTE || bytes[++close] === QUOTE); close++)
        if (bytes[close] === NEWLINE) newlines++;
      const isClosed = close > start + 1 && bytes[close - 1] === QUOTE;
      const end = isClosed ? this.#endAfter(close) : -1;
      if (end >= 0) {
        this.#extraLines += newlines;
        this.#store(field, start + 1, close - 1, line, true);
        return end;
      }
      if (!isClosed || newlines > 0) this.#state = isClosed ? LINE.strayQuote : LINE.openQuote;
    }
    const end = this.#plainEnd(start);
    this.#store(field, start, end, line, false);
    return this.#endAfter(end);
  }

  /** `LINE.data`, unless the line at `at` is empty or a comment. */
  #kindOfLine(at: number): number {
    const first = this.#bytes[this.#skipBlanks(at)];
    const isSurelyData =
      first === QUOTE ? this.#bytes[at + 1] !== QUOTE : first === MINUS || (first > 47 && first < 59);
    if (isSurelyData || (first > 64 && first < 91) || (first > 96 && first < 123 && first !== 115)) return LINE.data;
    const text = this.#bytes.toString('utf8', at, this.#bytes.indexOf(NEWLINE, at));
    if (!isIgnored(text)) return LINE.data;
    if (!isComment(text)) return LINE.empty;
    const { startsWithText, separator, usualWidth } = this.#scan;
    const isRow = startsWithText && /^[#%]\S/.test(text) && split([text], separator)[0].length === usualWidth;
    return isRow ? LINE.data : LINE.comment;
  }

  /** Reads all the lines, of which the first is `line`. It gives the start of a row whose quotes stay open, or −1. */
  run(line: number): number {
    const [bytes, view, ways, targets, separator] = [
      this.#bytes,
      this.#view,
      this.#ways,
      this.#targets,
      this.#separator,
    ];
    const { width, usualWidth, lines } = this.#scan;
    for (let at = 0; at < this.#length; at++, line++) {
      const rowStart = at;
      if ((bytes[at] - 48) >>> 0 > 9 && (lines[line] = this.#kindOfLine(at)) !== LINE.data) {
        at = bytes.indexOf(NEWLINE, at);
        continue;
      }
      this.#state = LINE.data;
      let field = 0;
      for (; ; at++) {
        if (bytes[at] === SPACE) at = this.#skipBlanks(at);
        const way = field < width ? ways[field] : SLOWLY;
        let end =
          way > AS_TIMESTAMP
            ? readDecimal(bytes, view, at, way, targets[field], line)
            : way === AS_TIMESTAMP
              ? this.#readQuickly(field, at, line)
              : -1;
        if (end >= 0 && bytes[end] !== NEWLINE && (bytes[end] !== separator || separator === SPACE))
          end = this.#endAfter(end);
        at = end >= 0 ? end : this.#readField(field, at, line);
        field++;
        if (bytes[at] === NEWLINE) break;
      }
      if (field < usualWidth && this.#state === LINE.data) this.#state = LINE.short;
      for (; field < width; field++) this.#store(field, at, at, line, false);
      lines[line] = this.#state;
      if (this.#state === LINE.openQuote) return rowStart;
      for (; this.#extraLines > 0; this.#extraLines--) lines[++line] = LINE.continued;
    }
    return -1;
  }
}

function scanRange(scan: Scan, from: number, line: number, tile: number): void {
  const open = new Scanner(scan, readText(scan.file, from, scan.starts[tile + 1])).run(line);
  scan.unfinished[tile] = open < 0 ? -1 : from + open;
}

export const scanTile: Task<Scan> = {
  module: import.meta.url,
  name: 'scanTile',
  run: (scan, tile) => scanRange(scan, scan.starts[tile], scan.firstLines[tile], tile),
};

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

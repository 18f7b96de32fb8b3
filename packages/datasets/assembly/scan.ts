// Splits lines into fields and reads the usual numbers and timestamps. Other cells are listed for src/files/text/scan.ts,
// which explains the constants below. The text must be followed by 32 line ends.
import { readDecimal } from './shared/decimals';
import { KnownTime, learnTime, readTime } from './shared/timestamps';

const TAB = 9, NEWLINE = 10, RETURN = 13, SPACE = 32, QUOTE = 34, COLON = 58;
const DATA = 0, CONTINUED = 3, SHORT = 4, LONG = 5, STRAY_QUOTE = 6, OPEN_QUOTE = 7;
const SKIPPED = 0, TIMESTAMP = 2;

/** 32 bytes for each field. A `way` above TIMESTAMP is a number's decimal mark. */
@unmanaged class Field extends KnownTime {
  way: i32;
  results: usize;
}

let fields: usize, width: usize, usualWidth: usize, separator: u32, powers: usize, states: usize, textEnd: usize;
let listed: usize, state: i32, extraLines: usize;

/** Where `scan` stopped: the line, counted from the text's first, and the end of its list. */
export let line: usize;
export let listEnd: usize;

export function countLines(at: usize, end: usize): i32 {
  let count = 0;
  for (; at < end; at += 16) count += popcnt(i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(<i8>NEWLINE))));
  return count - <i32>(at - end);
}

export function prepare(table: usize, all: usize, usual: usize, between: u32, tens: usize, lines: usize, end: usize): void {
  fields = table;
  width = all;
  usualWidth = usual;
  separator = between;
  powers = tens;
  states = lines;
  textEnd = end;
}

@inline function fieldAt(index: usize): Field {
  return changetype<Field>(fields + (index << 5));
}

@inline function isBlank(byte: u32): bool {
  return byte == SPACE || byte == RETURN || (byte == TAB && separator != TAB);
}

@inline function isDigit(at: usize): bool {
  return <u32>load<u8>(at) - 48 < 10;
}

@inline function skipBlanks(at: usize): usize {
  while (isBlank(load<u8>(at))) at++;
  return at;
}

/** Where the field ends if only blanks follow `at`: at a separator, or at the line's end. Otherwise 0. */
function endAfter(at: usize): usize {
  const next = skipBlanks(at), byte = <u32>load<u8>(next);
  if (byte == NEWLINE || byte == separator) return next;
  return separator == SPACE && next > at ? next - 1 : 0;
}

@inline function wordEnd(at: usize): usize {
  while (load<u8>(at) != NEWLINE && !isBlank(load<u8>(at))) at++;
  return at;
}

/** The end of a field that is not in quotes. Between spaces, a clock belongs to the date before it. */
@inline function plainEnd(at: usize): usize {
  if (separator != SPACE) {
    for (; ; at += 16) {
      const bytes = v128.load(at);
      const found = i8x16.bitmask(v128.or(i8x16.eq(bytes, i8x16.splat(<i8>separator)), i8x16.eq(bytes, i8x16.splat(<i8>NEWLINE))));
      if (found) return at + ctz(found);
    }
  }
  at = wordEnd(at);
  const colon = at + 2 + <usize>isDigit(at + 2);
  if (load<u8>(at) != SPACE || !isDigit(at + 1) || load<u8>(colon) != COLON || !isDigit(colon + 1) || !isDigit(colon + 2)) return at;
  at = wordEnd(colon);
  // ' AM' or ' PM'
  const next = load<u32>(at) & 0xffffff;
  return (next == 0x4d4120 || next == 0x4d5020) && <i32>load<u8>(at, 3) <= SPACE ? at + 3 : at;
}

@inline function readQuickly(field: Field, at: usize, row: usize): usize {
  const way = field.way, into = field.results + (row << 3);
  if (way > TIMESTAMP) return readDecimal(at, way, powers, into);
  return way == TIMESTAMP ? readTime(at, field, into) : 0;
}

function take(index: usize, start: usize, end: usize, row: usize, isQuoted: bool): void {
  if (index >= width) {
    if (skipBlanks(start) < end) state = max(state, LONG);
    return;
  }
  const field = fieldAt(index);
  if (field.way == SKIPPED || (isQuoted && readQuickly(field, start, row) == end)) return;
  if (field.way > TIMESTAMP && start == end) {
    store<f64>(field.results + (row << 3), NaN);
    return;
  }
  if (field.way == TIMESTAMP) learnTime(field, start, end);
  v128.store(listed, i32x4(<i32>((index << 1) | <usize>isQuoted), <i32>row, <i32>start, <i32>end));
  listed += 16;
}

/** Takes a field of any form, and gives its end. */
function readField(index: usize, at: usize, row: usize): usize {
  const start = skipBlanks(at);
  if (load<u8>(start) == QUOTE) {
    let close = start + 1, newlines: usize = 0;
    for (; close < textEnd && (load<u8>(close) != QUOTE || load<u8>(++close) == QUOTE); close++)
      newlines += <usize>(load<u8>(close) == NEWLINE);
    const isClosed = close > start + 1 && load<u8>(close - 1) == QUOTE;
    const end = isClosed ? endAfter(close) : 0;
    if (end) {
      extraLines += newlines;
      take(index, start + 1, close - 1, row, true);
      return end;
    }
    if (!isClosed || newlines > 0) state = isClosed ? STRAY_QUOTE : OPEN_QUOTE;
  }
  const end = plainEnd(start);
  take(index, start, end, row, false);
  return endAfter(end);
}

/** Whether the line cannot be a comment, empty, or Excel's 'sep=' line. */
function isSurelyData(at: usize): bool {
  at = skipBlanks(at);
  // An empty first field says nothing.
  if (<u32>load<u8>(at) == separator) return isDigit(at + 1) || load<u8>(at, 1) == 45;
  if (load<u8>(at) == QUOTE) at++;
  const byte = <u32>load<u8>(at);
  const isLetter = (byte | 32) - 97 < 26 ? (load<u32>(at) | 0x202020) != 0x3d706573 : byte > 0xc2 && byte != 0xe2 && byte != 0xe3 && byte != 0xef;
  return isLetter || isDigit(at) || byte == 45 || byte == 43;
}

/**
 * Reads lines from `at`, which is on the line `row` and known to be data. It gives the start of the first line
 * that it did not finish: one that may be no data, that is left in open quotes, or that finds the list past `listLimit`.
 */
export function scan(at: usize, row: usize, list: usize, listLimit: usize): usize {
  listed = list;
  const end = textEnd, count = width, between = separator == SPACE ? NEWLINE : separator;
  for (const first = row; at < end && listed < listLimit; at++, row++) {
    if (!isDigit(at) && row > first && !isSurelyData(at)) break;
    const rowStart = at;
    let index: usize = 0;
    state = DATA;
    for (; ; at++) {
      if (load<u8>(at) == SPACE) at = skipBlanks(at);
      let next = index < count ? readQuickly(fieldAt(index), at, row) : 0;
      if (next != 0 && <u32>load<u8>(next) != between && load<u8>(next) != NEWLINE) next = endAfter(next);
      at = next ? next : readField(index, at, row);
      index++;
      if (load<u8>(at) == NEWLINE) break;
    }
    if (index < usualWidth && state == DATA) state = SHORT;
    for (; index < count; index++) take(index, at, at, row, false);
    store<u8>(states + row, <u8>state);
    if (state == OPEN_QUOTE) {
      at = rowStart;
      extraLines = 0;
      break;
    }
    for (; extraLines > 0; extraLines--) store<u8>(states + ++row, CONTINUED);
  }
  line = row;
  listEnd = listed;
  return at;
}

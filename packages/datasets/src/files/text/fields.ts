// Lines and fields as strings. This is for the few rows that show a file's layout, and for messages.
import { createRequire } from 'node:module';
import { isValue, isWord } from '../cells.js';
import { sampleOf } from '../layout.js';
import { type DecimalMark, isMissing, isNumber } from '../numbers.js';
import { SAMPLE_ROWS } from '../table.js';

/** Stands in for the separator of a file with one column. */
export const NO_SEPARATOR = '\x1f';

const load = createRequire(import.meta.url);

const JUDGED_LINES = 40;
const COMMENT = /^\s*(#(?!n\/a|[a-z/0]+[!?])|%|\/\/|```|"?sep=."?\s*$)/i;
const BLANK = /^([\s,;|]*|\s*""([\s,;|]+"")+[\s,;|]*)$/;
// A line that is drawn under a header.
const RULE = /^[\s|:+]*([-=]{4}|-{3}:?\s*\|)[-=\s|:+]*$/;
// Between spaces, a clock belongs to the date before it and a unit to its name.
const SPACED_FIELD = /"[^"]*"|\S+( \d\d?:\d\d\S*( [AP]M\b)?| [([](?![\d.,]+\))[^)\]]{0,40}[)\]])?/g;

export function isComment(line: string): boolean {
  return COMMENT.test(line);
}

export function isIgnored(line: string): boolean {
  return isComment(line) || BLANK.test(line) || RULE.test(line);
}

/** The fields of each row. A quoted field may span lines. */
export function split(lines: readonly string[], separator: string): string[][] {
  if (separator === ' ')
    return lines.map((line) => (line.match(SPACED_FIELD) ?? []).map((cell) => cell.replaceAll('"', '')));
  if (!lines.some((line) => line.includes('"')))
    return lines.map((line) =>
      /\s/.test(line) ? line.split(separator).map((cell) => cell.trim()) : line.split(separator),
    );
  const text = lines.join('\n').replace(new RegExp(`(^|[${separator}]) +"`, 'gm'), '$1"');
  // Loaded on first use, since most files have no quotes.
  const Papa: typeof import('papaparse') = load('papaparse');
  const { data } = Papa.parse<string[]>(text, { delimiter: separator, newline: '\n' });
  return data.map((cells) => cells.map((cell) => cell.trim()));
}

const isWhole = (cell: string): boolean => isValue(cell) && !cell.endsWith(',');

export function separatorOf(lines: readonly string[], decimal?: DecimalMark): string {
  const judged = sampleOf(lines).filter((_, index, all) => index % Math.ceil(all.length / JUDGED_LINES) === 0);
  const sample = judged.map((line) =>
    line.trim().replace(/"[^"]*"/g, (field) => (isNumber(field.slice(1, -1)) ? '0' : 'x')),
  );
  const dividing = ['\t', ';', '|', ',', ' ']
    .filter((separator) => separator === ' ' || judged.some((line) => line.includes(separator)))
    .map((separator) => ({ separator, rows: split(separator === '\t' ? judged : sample, separator) }))
    .filter(({ rows }) => 2 * rows.filter(({ length }) => length > 1).length > rows.length);
  // A sign that sets no value apart may be part of some text, as in 'red|green'.
  const best = dividing.find(({ separator, rows }) => separator !== ' ' && rows.some((cells) => cells.some(isWhole)));
  const spaced = dividing.find(({ separator }) => separator === ' ');
  const isAllSpacedValues = spaced?.rows.every((cells) => cells.every((cell) => isWhole(cell) || isMissing(cell)));
  const hasOnlyDecimalCommas = spaced?.rows.every((cells) =>
    cells.every((cell) => !/[,;|]/.test(cell) || isWhole(cell)),
  );
  const separator =
    (best ?? (hasOnlyDecimalCommas && dividing[0].separator === ',' ? spaced : dividing[0]))?.separator ?? NO_SEPARATOR;
  // Tabs that only align the columns vary in number.
  const isRagged = (rows: string[][] = []): boolean => rows.some(({ length }) => length !== rows[0].length);
  if (
    separator === '\t' &&
    isAllSpacedValues &&
    isRagged(split(lines.slice(1, SAMPLE_ROWS), '\t')) &&
    !isRagged(split(lines.slice(1, SAMPLE_ROWS), ' '))
  )
    return ' ';
  if (separator !== ',' && separator !== ' ') return separator;
  // One name above numbers such as 12,5, or above dates such as 3 Feb 2024, is one column.
  const heading = lines.findLast((line) => /^"?\p{L}/u.test(line));
  const isOneColumn =
    sample.every((line) => isNumber(line) || isMissing(line)) &&
    (heading === undefined || isMissing(heading.trim())
      ? separator === ',' && decimal === ','
      : split([heading], separator)[0].length === 1 && (separator === ',' || sample.some((line) => /[.,]/.test(line))));
  if (isOneColumn) return NO_SEPARATOR;
  // 'a 1,5' has a space or a comma between its fields. The names above it tell which, or else further values beside it.
  const [first] = split(lines.slice(0, 1), ' ');
  const isNamedBySpaces = (rows: string[][]): boolean =>
    split(lines.slice(0, JUDGED_LINES), ' ').some(
      (cells) => cells.length === rows[0].length && cells.every((cell) => isWord(cell) && !cell.includes(',')),
    );
  const isSpaced =
    isAllSpacedValues ||
    (hasOnlyDecimalCommas &&
      !isRagged(spaced!.rows) &&
      (isNamedBySpaces(spaced!.rows) ||
        (first.every((cell) => !cell.includes(',') || isWhole(cell)) &&
          spaced!.rows.every((cells) => cells.filter(isWhole).length > 1))));
  return isSpaced ? ' ' : separator;
}

// Finds the table in a text file: its separator, its header, and where its data begin.
import Papa from 'papaparse';
import { isDate } from './dates.js';
import { isMissing, isNumber } from './numbers.js';

export interface Column {
  /** From the header, or 'column 1' and so on. */
  name: string;
  unit?: string;
  named: boolean;
  kind: 'number' | 'date' | 'text';
  cells: string[];
}

export interface TextTable {
  columns: Column[];
  /** The line of the file that each row is on, from 1. */
  lines: number[];
  separator: string;
}

interface Row {
  line: number;
  cells: string[];
}

const SAMPLE = 400;
const IGNORED_LINE = /^\s*(#(?!n\/a|[a-z/0]+[!?])|%|\/\/|```|sep=.\s*$|[\s,;|]*$)/i;
const UNIT_IN_NAME = /^(.+?)\s*[([]([^()[\]]+)[)\]]$/;
const LIKE_A_UNIT = /^([([].*[)\]]|-|units?|[°%µ].*|[mkcnu]?[msgv]|h|hz|ppm|yyyy.*)?$/i;
const NUMBER_WITH_WORDS = /(^|[\s~<>≈=$€£])[+-]?\d/;

function split(lines: string[], separator: string): string[][] {
  if (separator === ' ')
    return lines.map((line) =>
      (line.match(/"[^"]*"|\S+( \d\d?:\d\d\S*)?/g) ?? []).map((cell) => cell.replaceAll('"', '')),
    );
  const { data } = Papa.parse<string[]>(lines.join('\n').replaceAll(`${separator} "`, `${separator}"`), {
    delimiter: separator,
    newline: '\n',
  });
  return data.map((cells) => cells.map((cell) => cell.trim()));
}

/** The later half of the first rows, which is past any title and header. */
function sampleOf<T>(rows: T[]): T[] {
  return rows.slice(Math.min(SAMPLE, rows.length) >> 1, SAMPLE);
}

const NO_SEPARATOR = '\x1f';

function separatorOf(lines: string[]): string {
  const divides = (candidate: string): boolean => {
    const rows = split(sampleOf(lines), candidate);
    return 2 * rows.filter((cells) => cells.length > 1).length > rows.length;
  };
  const separator = ['\t', ';', '|', ',', ' '].find(divides) ?? NO_SEPARATOR;
  // One name above numbers such as 12,5 is one column with decimal commas.
  const isOneColumn =
    separator === ',' &&
    sampleOf(lines).every((line) => isNumber(line.trim())) &&
    lines
      .slice(0, SAMPLE)
      .filter((line) => /^\p{L}/u.test(line))
      .at(-1)
      ?.includes(',') === false;
  return isOneColumn ? NO_SEPARATOR : separator;
}

function kindOf(cells: string[]): Column['kind'] {
  const present = cells.filter((cell) => !isMissing(cell));
  const mostly = (test: (cell: string) => boolean): boolean => 2 * present.filter(test).length > present.length;
  return mostly(isNumber) ? 'number' : mostly(isDate) ? 'date' : 'text';
}

/** The header rows, and the index of the first row of data. */
function findHeader(rows: Row[], kinds: Column['kind'][]): { headers: string[][]; start: number } {
  const typed = kinds.flatMap((kind, index) => (kind === 'text' ? [] : [index]));
  const fits = ({ cells }: Row): boolean =>
    cells.length > typed[typed.length - 1] &&
    !typed.every((index) => isMissing(cells[index])) &&
    typed.every((index) => isMissing(cells[index]) || (kinds[index] === 'date' ? isDate : isNumber)(cells[index]));
  const isWord = (cell = ''): boolean => !isMissing(cell) && !isNumber(cell) && !isDate(cell);
  const isHeading = ({ cells }: Row): boolean =>
    (cells.some(isWord) || (typed.length > 1 && cells.every((cell) => LIKE_A_UNIT.test(cell)))) &&
    cells.length > typed[typed.length - 1] &&
    typed.every((index) => isMissing(cells[index]) || isWord(cells[index]));
  const firstFit = Math.max(0, rows.findIndex(fits));
  const above = rows.slice(0, firstFit);
  // Under a header, "about 12" is a bad value and no second header.
  const isBadValue = (row: Row, index: number): boolean =>
    typed.length === 1 &&
    index > 0 &&
    isHeading(above[index - 1]) &&
    above[index - 1].line === row.line - 1 &&
    NUMBER_WITH_WORDS.test(row.cells[typed[0]]);
  const last = above.findLastIndex((row, index) => isHeading(row) && !isBadValue(row, index));
  if (last < 0) return { headers: [], start: above.findLastIndex(({ cells }) => cells.length < kinds.length) + 1 };
  const hasUnits =
    last > 0 &&
    isHeading(rows[last - 1]) &&
    2 * rows[last].cells.filter((cell) => LIKE_A_UNIT.test(cell)).length > kinds.length &&
    typed.every((index) => rows[last - 1].cells[index]);
  return { headers: rows.slice(hasUnits ? last - 1 : last, last + 1).map(({ cells }) => cells), start: last + 1 };
}

/** `text` holds values separated by commas, semicolons, tabs, bars or spaces. */
export function parseTextTable(text: string): TextTable {
  if (text.includes('\0')) throw new Error('this is not UTF-8 text. Save it as "CSV UTF-8".');
  const kept = text
    .split(/\r\n|\r|\n/)
    .flatMap((content, index) => (IGNORED_LINE.test(content) ? [] : [{ content, line: index + 1 }]));
  if (kept.length === 0) throw new Error('the file holds no data.');
  const contents = kept.map(({ content }) => content);
  const separator = separatorOf(contents);
  let next = 0;
  const rows = split(contents, separator).map((cells): Row => {
    const { line } = kept[next];
    for (const cell of cells) if (cell.includes('\n')) next += cell.split('\n').length - 1;
    next++;
    return { line, cells };
  });
  const sample = sampleOf(rows);
  const width = sample.map(({ cells }) => cells.length).sort((a, b) => a - b)[sample.length >> 1];
  const spread = rows.filter((_, index) => index % Math.ceil(rows.length / SAMPLE) === 0);
  const kinds = Array.from({ length: width }, (_, index) =>
    kindOf([...sample, ...spread.slice(spread.length >> 1)].map(({ cells }) => cells[index] ?? '')),
  );
  if (kinds.every((kind) => kind === 'text')) throw new Error('found no rows of numbers.');

  const {
    headers: [names = [], units = []],
    start,
  } = findHeader(rows, kinds);
  const data = rows.slice(start);
  const long = data.find(({ cells }) => cells.slice(Math.max(width, names.length)).some((cell) => cell !== ''));
  if (long) throw new Error(`line ${long.line} has ${long.cells.length} fields, but the table has ${width}.`);
  const columns = kinds.map((kind, index): Column => {
    const [, name = names[index], unit = units[index]?.replace(/^[([-]|[)\]]$/g, '')] =
      UNIT_IN_NAME.exec(names[index] ?? '') ?? [];
    return {
      name: name || `column ${index + 1}`,
      unit: unit || undefined,
      named: Boolean(name),
      kind,
      cells: data.map(({ cells }) => cells[index] ?? ''),
    };
  });
  return { columns, lines: data.map(({ line }) => line), separator };
}

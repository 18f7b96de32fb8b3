// Finds the table among rows of cells: its header, the kind of each column, and where its data begin.
import { isOfKind, isWord, kindOf } from './cells.js';
import { isMissing, isNumber, roughNumber } from './numbers.js';
import { type Column, headingOf, type Kind, requireColumns, SAMPLE_ROWS } from './table.js';

export interface Row {
  /** In the file, from 1. */
  line: number;
  cells: string[];
}

export interface Layout {
  columns: Column[];
  /** The index of the first row of data. */
  start: number;
  /** How many cells most rows have. */
  usualWidth: number;
}

interface Header {
  names?: string[];
  units?: string[];
  start: number;
}

const LIKE_A_UNIT = /^([([].*[)\]]|-|units?|[°%µ].*|[mkcnu]?[msgv]|h|hz|ppm|yyyy.*)?$/i;
const MAX_JUDGED_CELLS = 200_000;
const NUMBER_WITH_WORDS = /(^|[\s~<>≈=$€£])[+-]?\d/;

/** The later half of the first rows, which is past any title and header. */
export function sampleOf<T>(rows: readonly T[]): T[] {
  return rows.slice(Math.min(SAMPLE_ROWS, rows.length) >> 1, SAMPLE_ROWS);
}

function filled({ cells }: Row): number {
  return cells.filter(Boolean).length;
}

/** The first row that is as full as most, and so no title. */
function firstFullRow(rows: Row[]): number {
  const counts = sampleOf(rows)
    .map(filled)
    .sort((a, b) => a - b);
  return rows.findIndex((row) => filled(row) >= counts[counts.length >> 1]);
}

/** A header that is partly numbers, as 'id,400,410' is, or that counts the columns as pandas does. */
function isNumberedHeading([first, ...rest]: Row[], typed: number[]): boolean {
  const counted = first.cells[0] === '' ? first.cells.slice(1) : first.cells;
  if (counted.every((cell, index) => cell === String(index)) && (counted.length > 2 || counted !== first.cells))
    return rest.some(({ cells }) => cells.some((cell) => roughNumber(cell) % 1 > 0));
  const words = typed.filter((index) => isWord(first.cells[index]) && !NUMBER_WITH_WORDS.test(first.cells[index]));
  const numbers = first.cells.filter(isNumber).map(roughNumber);
  return words.length > 0 && numbers.length > 1 && numbers.every((value, at) => at === 0 || value > numbers[at - 1]);
}

function findHeader(rows: Row[], kinds: Kind[]): Header {
  const typed = kinds.flatMap((kind, index) => (kind === 'text' || kind === 'empty' ? [] : [index]));
  const full = firstFullRow(rows);
  if (typed.length === 0) return { names: rows[full].cells, start: full + 1 };
  const reaches = (cells: string[]): boolean => cells.length > typed[typed.length - 1];
  const fits = ({ cells }: Row): boolean =>
    reaches(cells) &&
    !typed.every((index) => isMissing(cells[index])) &&
    typed.every((index) => isMissing(cells[index]) || isOfKind(cells[index], kinds[index]));
  const isTitle = (cells: string[]): boolean => typed.length > 1 && isWord(cells[0]) && !cells.slice(1).some(Boolean);
  const isHeading = ({ cells }: Row): boolean =>
    !isTitle(cells) &&
    (typed.some((index) => isWord(cells[index])) ||
      (typed.length > 1 && cells.every((cell) => LIKE_A_UNIT.test(cell)))) &&
    reaches(cells) &&
    typed.every((index) => isMissing(cells[index]) || isWord(cells[index]));
  // 'Rate,250' above the header looks like data when only the second column holds numbers.
  const isClearHeading = (row: Row, index: number): boolean =>
    index < rows.length / 2 &&
    kinds[0] === 'text' &&
    isHeading(row) &&
    row.cells.every((cell) => !/\d/.test(cell)) &&
    rows[index - 1]?.line < row.line - 1 &&
    !rows.slice(0, index).some(isHeading);
  const afterDetails = rows.slice(0, 50).findIndex(isClearHeading) + 1;
  const firstFit = Math.max(
    0,
    rows.findIndex((row, index) => index >= afterDetails && fits(row)),
  );
  const above = rows.slice(0, firstFit);
  // Under a header, "about 12" is a bad value and no second header.
  const isBadValue = (row: Row, index: number): boolean =>
    typed.length === 1 &&
    index > 0 &&
    isHeading(above[index - 1]) &&
    above[index - 1].line === row.line - 1 &&
    NUMBER_WITH_WORDS.test(row.cells[typed[0]]);
  const last = above.findLastIndex((row, index) => isHeading(row) && !isBadValue(row, index));
  const start =
    above.findLastIndex((row) => !reaches(row.cells) || (filled(row) === 1 && isWord(row.cells.join('')))) + 1;
  if (last < start && start < rows.length - 1 && (last < 0 || last < start - 1)) {
    if (isNumberedHeading(rows.slice(start), typed)) return { names: rows[start].cells, start: start + 1 };
    // R leaves out the heading of its row numbers.
    const names = rows[start - 1]?.cells;
    const isCounted = rows.slice(start, start + 3).every(({ cells }, row) => cells[0] === String(row + 1));
    if (isCounted && names?.length === kinds.length - 1 && names.length > 1 && names.every(isWord))
      return { names: ['', ...names], start };
  }
  if (last < 0) return { start };
  const hasUnits =
    last > 0 &&
    isHeading(rows[last - 1]) &&
    2 * typed.filter((index) => LIKE_A_UNIT.test(rows[last].cells[index])).length > typed.length &&
    typed.every((index) => rows[last - 1].cells[index]) &&
    rows[last - 1].line === rows[last].line - 1 &&
    !(typed.length === 1 && NUMBER_WITH_WORDS.test(rows[last - 1].cells[typed[0]]));
  return { names: rows[hasUnits ? last - 1 : last].cells, units: hasUnits ? rows[last].cells : [], start: last + 1 };
}

/** `rows` are the first that are not empty, and `later` a few from the rest of the file. */
export function layoutOf(rows: Row[], later: string[][], header?: boolean): Layout {
  if (rows.length === 0) throw new Error('the file holds no data.');
  const sample = sampleOf(rows).map(({ cells }) => cells);
  const usualWidth = sample.map(({ length }) => length).sort((a, b) => a - b)[sample.length >> 1];
  requireColumns(rows.reduce((most, { cells }) => Math.max(most, cells.length), 0));
  const judged = [...sample, ...later.filter(({ length }) => length === usualWidth)];
  const kinds = Array.from({ length: usualWidth }, (_, index) => kindOf(judged.map((cells) => cells[index] ?? '')));

  let found = findHeader(rows, kinds);
  if (header === true && !found.names) found = { names: rows[found.start].cells, start: found.start + 1 };
  if (header === false && found.names) found = { start: found.start - 1 };
  const { names = [], units = [], start } = found;
  if (start >= rows.length) throw new Error('found no rows of numbers, or of any data, below the header.');
  const width = Math.max(usualWidth, names.findLastIndex(Boolean) + 1);
  const data = rows.slice(start, start + Math.min(SAMPLE_ROWS, Math.max(24, MAX_JUDGED_CELLS / width)));
  const columns = Array.from({ length: width }, (_, index): Column => {
    const cells = data.map((row) => row.cells[index] ?? '');
    const kind = kinds[index] === 'empty' || !kinds[index] ? kindOf(cells) : kinds[index];
    return { ...headingOf(index, names[index], units[index]), kind, sample: cells };
  });
  return { columns, start, usualWidth };
}

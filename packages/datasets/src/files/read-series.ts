import { readOptions } from '@bochner/numerics';
import type { Series } from '@bochner/spectral';
import { isWord } from './cells.js';
import { readChannels, readMonthGrid, sortColumns, TIME_RULES, type TimeOptions } from './channels.js';
import { findColumn, listNames } from './columns.js';
import { isColumn, withTable } from './open.js';
import type { Column, Table } from './table.js';
import { monthColumns, type TimeColumns } from './time-columns.js';

/** Which column `readSeries` takes, and how it reads the file. */
export interface ReadSeriesOptions extends TimeOptions {
  /** The column or channel of values, by name or by position from 1. Needed when several could be meant. */
  column?: string | number;
  /** The column of the values' standard errors, for uneven times. Default: one named like 'mag_err' or 'sigma'. */
  errors?: string | number;
}

const RULES = { column: isColumn, errors: isColumn, ...TIME_RULES };
// Among more columns than this, one must be named anyway.
const MAX_PAIRED = 100;
const ERROR_WORD = /[_ ]?(err(ors?)?|sigma|unc(ertainty)?)$|^(e|err|sigma)_/i;

/** Whether the name of `column` makes it the errors of `values`. */
function isErrorOf(column: Column, values: Column): boolean {
  const rest = column.name.replace(ERROR_WORD, '').toLowerCase();
  const name = values.name.toLowerCase();
  return column !== values && (ERROR_WORD.test(column.name) ? rest === '' || rest === name : rest === `d${name}`);
}

function withoutErrors(columns: Column[]): Column[] {
  const few = columns.slice(0, MAX_PAIRED);
  return columns.filter((column, index) => index >= MAX_PAIRED || !few.some((other) => isErrorOf(column, other)));
}

/** SILSO and NOAA publish series without a header, as the date in parts, the decimal year, the value, and details. */
function isObservatoryLayout(table: Table, times: TimeColumns | undefined, [first]: Column[]): boolean {
  return times?.[0].part === 'year' && !table.columns.some(({ named }) => named) && first.index === times.length + 1;
}

function whyNoNumbers({ name, kind, sample }: Column): string {
  const cell = kind === 'text' && sample.find((text) => /\d/.test(text) && isWord(text));
  return cell
    ? ` '${name}' holds text, such as '${cell.slice(0, 40)}'.`
    : kind === 'empty'
      ? ` '${name}' is empty.`
      : '';
}

function seriesOf(table: Table, options: ReadSeriesOptions): Series {
  const grid = options.column === undefined && monthColumns(table);
  if (grid) return readMonthGrid(table, grid, options);
  const [chosen, givenErrors] = [options.column, options.errors].map((wanted) =>
    wanted === undefined ? undefined : findColumn(table, wanted),
  );
  const { times, values } = sortColumns(
    table,
    [chosen, givenErrors].filter((column) => column !== undefined),
    options,
  );
  const candidates = chosen ? [chosen] : withoutErrors(values);
  if (candidates.length === 0) {
    const example = table.columns.map(whyNoNumbers).findLast(Boolean) ?? '';
    throw new Error(
      `found no column of numbers${times ? ' beside the times' : ''}. The columns are ${listNames(table.columns) || 'none'}.${example}`,
    );
  }
  const [column, ...rest] = candidates;
  if (rest.length > 0 && !isObservatoryLayout(table, times, candidates))
    throw new Error(
      `several columns could be the values: ${listNames(candidates)}. Choose one with the option column.`,
    );
  const errors = givenErrors ?? values.find((other) => isErrorOf(other, column));
  const [series] = readChannels(table, [column], { times, errors }, options);
  if (rest.length === 0) return series;
  const note = `The values are those of ${column.name}, the first after the dates. Choose another with the option column.`;
  return Object.assign(series, { warnings: [note, ...series.warnings] });
}

/**
 * Reads one series from a table, an array, a sound or a recording. The file gives the sampling rate, and skipped steps
 * become NaN. If its times are uneven the series keeps them in `times`, for `lombScargle`.
 */
export async function readSeries(path: string, options: ReadSeriesOptions = {}): Promise<Series> {
  const settings = readOptions('readSeries', options, RULES);
  return withTable('readSeries', path, settings, (table) => seriesOf(table, settings));
}

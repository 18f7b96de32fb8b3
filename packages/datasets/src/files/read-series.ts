import { readFile, stat } from 'node:fs/promises';
import { describe, extent, is, readOptions } from '@bochner/numerics';
import { Series } from '@bochner/spectral';
import { findColumn, listNames, numbersOf } from './columns.js';
import { type Column, parseTextTable, type TextTable } from './text-table.js';
import { guessTimeColumn, readTimeAxis } from './time-axis.js';

export interface ReadSeriesOptions {
  /** The name of the column of values, or its position from 1. Needed when several could be meant. */
  column?: string | number;
  /** The column of times, likewise. Default: the one with dates, or one named like a time. */
  time?: string | number;
  /** Samples per unit of time. With it the rows are taken in order, and the times are not read. */
  fs?: number;
  /** In the singular, such as 'second'. It names the unit of `fs` or of numeric times. */
  timeUnit?: string;
  /** Numbers that stand for a missing value, such as −9.99. */
  missing?: readonly number[];
  /** Needed only when the file leaves it open whether 1,234 is about one or a thousand. */
  decimal?: '.' | ',';
  /** Needed only when the file leaves it open whether 01/02/2024 is in February. */
  dayFirst?: boolean;
}

const MAX_BYTES = 100e6;

const isColumn = is.either(is.text, is.integer(1));
const RULES = {
  column: isColumn,
  time: isColumn,
  fs: is.positive,
  timeUnit: is.text,
  missing: is.listOf(is.number).or([]),
  decimal: is.oneOf(['.', ',']),
  dayFirst: is.boolean,
};

function chooseColumns(table: TextTable, options: ReadSeriesOptions): { values: Column; times?: Column } {
  const chosen = options.column === undefined ? undefined : findColumn(table, options.column);
  const others = table.columns.filter((column) => column !== chosen && column.kind !== 'text');
  const isAlone = table.columns.length === 1 && !/^(t|time|year|date)$/i.test(table.columns[0].name);
  const times =
    options.time === undefined ? (isAlone ? undefined : guessTimeColumn(others)) : findColumn(table, options.time);
  if (chosen) return { values: chosen, times };
  const numeric = others.filter((column) => column !== times && column.kind === 'number');
  // A column without a name among named ones is a row counter.
  const candidates = numeric.some(({ named }) => named) ? numeric.filter(({ named }) => named) : numeric;
  if (candidates.length === 0)
    throw new Error(`found no column of values beside the times. The columns are ${listNames(table.columns)}.`);
  if (candidates.length > 1)
    throw new Error(
      `several columns could be the values: ${listNames(candidates)}. Choose one with the option column.`,
    );
  return { values: candidates[0], times };
}

function seriesOf(table: TextTable, options: ReadSeriesOptions): Series {
  const columns = chooseColumns(table, options);
  const { name, unit, named } = columns.values;
  const samples = numbersOf(table, columns.values, options.decimal).map((value) =>
    options.missing?.includes(value) ? NaN : value,
  );
  if (samples.length < 2) throw new Error(`expected at least 2 rows of data, found ${samples.length}.`);
  const about = { name: named ? name : undefined, unit };
  if (!columns.times || options.fs !== undefined) {
    const skipped = table.lines.findIndex((line, row) => row > 0 && line > table.lines[row - 1] + 1);
    const warnings =
      skipped < 0
        ? []
        : [`Line ${table.lines[skipped] - 1} has no data and was skipped. Write NaN where a sample is missing.`];
    return new Series(samples, { ...about, fs: options.fs, timeUnit: options.timeUnit }, warnings);
  }
  const { places, timeUnit, ...axis } = readTimeAxis(table, columns.times, options);
  if (columns.times.kind === 'date' && options.timeUnit && options.timeUnit !== timeUnit) {
    throw new Error(`its dates are counted in ${timeUnit}s. Leave timeUnit out, or give fs with it.`);
  }
  const values = new Float64Array(extent(places)[1] + 1).fill(NaN);
  places.forEach((place, row) => (values[place] = samples[row]));
  return new Series(values, { ...about, ...axis, timeUnit: options.timeUnit ?? timeUnit });
}

/** Reads one series from a text table such as a CSV file. Its times give the sampling rate, and gaps become NaN. */
export async function readSeries(path: string, options: ReadSeriesOptions = {}): Promise<Series> {
  if (typeof path !== 'string') throw new TypeError(`readSeries: expected the path of a file, got ${describe(path)}.`);
  const settings = readOptions('readSeries', options, RULES);
  try {
    const { size } = await stat(path);
    if (size > MAX_BYTES)
      throw new Error(`it has ${Math.round(size / 1e6)} MB, and the limit is ${MAX_BYTES / 1e6} MB.`);
    return seriesOf(parseTextTable(new TextDecoder().decode(await readFile(path))), settings);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new Error(`${path}: ${code === 'ENOENT' ? 'there is no such file.' : message}`, { cause });
  }
}

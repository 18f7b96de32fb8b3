// Columns of a table as series, on the time axis that the table gives them.
import { is, tabulate } from '@bochner/numerics';
import { Series } from '@bochner/spectral';
import { cellError, findColumn, readColumns } from './columns.js';
import { markMissing } from './missing-codes.js';
import { FILE_RULES, type FileOptions, isColumn } from './open.js';
import type { Column, Table } from './table.js';
import { type TimeAxis, timeAxisOf } from './time-axis.js';
import {
  guessTimeColumns,
  isSurelyTime,
  possibleTime,
  restatesTime,
  type TimeColumns,
  timeColumnsFrom,
} from './time-columns.js';
import { timeUnitOf, unitRatio } from './time-units.js';
import { timesOf, wantedFor } from './times.js';

export interface TimeOptions extends FileOptions {
  /** The column of times, by name or by position from 1. Default: the one with dates, or one named like a time. */
  time?: string | number;
  /** Samples per unit of time. With it the rows are taken in order, and the times are not read. */
  fs?: number;
  /** Such as 'second'. It names the unit of `fs` or of bare numbers. Times whose unit is known are converted to it. */
  timeUnit?: string;
}

export const TIME_RULES = { time: isColumn, fs: is.positive, timeUnit: is.text, ...FILE_RULES };

/** The time columns, and the columns of numbers beside them. `chosen` are known to be values. */
export function sortColumns(
  table: Table,
  chosen: readonly Column[],
  { time }: TimeOptions,
): { times?: TimeColumns; values: Column[] } {
  const used = table.columns.filter(({ named, kind }) => named || kind !== 'empty');
  const isChosen = new Set(chosen);
  const others = used.filter((column) => !isChosen.has(column));
  const isAlone = used.length === 1 && !isSurelyTime(used[0]) && used[0].kind === 'number';
  const times =
    time !== undefined
      ? timeColumnsFrom(findColumn(table, time), others)
      : isAlone || (table.recording && used.every(({ fs }) => fs))
        ? undefined
        : guessTimeColumns(table, others);
  const numeric = others.filter((column) => column.kind === 'number' && !times?.some((part) => part.column === column));
  const fresh = numeric.filter((column) => !times || !restatesTime(column, times));
  // A column without a name among named ones is a row counter.
  return { times, values: fresh.some(({ named }) => named) ? fresh.filter(({ named }) => named) : fresh };
}

type Axis = Pick<TimeAxis, 'fs' | 'start' | 'times' | 'arrange'> & { timeUnit?: string; warnings: string[] };

/** The axis of rows that are taken in order. `first` is a first column that may hold times, and `empty` a row. */
function countedAxis(column: Column, { fs }: TimeOptions, first?: Column, empty?: string): Axis {
  const rival = first !== column ? first : undefined;
  const warnings = [
    empty &&
      `${empty[0].toUpperCase()}${empty.slice(1)} has no data and was skipped. Write NaN where a sample is missing.`,
    rival && `The rows were taken in order. If '${rival.name}' holds their times, name it with the option time.`,
  ].filter((warning): warning is string => Boolean(warning));
  const timeUnit = column.fs ? 'second' : undefined;
  return { fs: fs ?? column.fs ?? 1, start: 0, timeUnit, arrange: (values) => values, warnings };
}

function inUnit(axis: Axis, { timeUnit: given, fs }: TimeOptions): Axis {
  const timeUnit = given === undefined ? axis.timeUnit : (timeUnitOf(given) ?? given);
  if (!axis.timeUnit || timeUnit === axis.timeUnit || fs !== undefined) return { ...axis, timeUnit };
  const ratio = unitRatio(axis.timeUnit, timeUnit!);
  const times = axis.times?.map((time) => time * ratio);
  return { ...axis, timeUnit, fs: axis.fs * unitRatio(timeUnit!, axis.timeUnit), start: axis.start * ratio, times };
}

function seriesOn(
  axis: Axis,
  values: Float64Array,
  column: Partial<Column>,
  warnings: string[],
  errors?: Float64Array,
): Series {
  const { fs, start, timeUnit, times, arrange } = axis;
  const about = { fs, start, timeUnit, name: column.named ? column.name : undefined, unit: column.unit };
  return new Series(
    arrange(values),
    about,
    [...axis.warnings, ...warnings],
    times && { times, errors: errors && arrange(errors) },
  );
}

/** A series for each of `columns`. `errors` is read only if the times are uneven. */
export function readChannels(
  table: Table,
  columns: readonly Column[],
  { times: timeColumns, errors }: { times?: TimeColumns; errors?: Column },
  options: TimeOptions,
): Series[] {
  const block = columns.find(({ shape }) => shape);
  if (block)
    throw new Error(
      `each row of '${block.name}' is an array of ${block.shape!.join(' × ')}, so it is no series. Use readTable.`,
    );
  const parts = options.fs === undefined ? timeColumns : undefined;
  const asNumbers = (column: Column) => ({ column, as: 'number' as const });
  const cells = readColumns(table, [...columns.map(asNumbers), ...wantedFor(parts ?? [])], options);
  const lengths = [...new Set(cells.map(({ values }) => values.length))];
  if (lengths[0] < 2) throw new Error(`expected at least 2 rows of data, found ${lengths[0]}.`);
  if (parts && lengths.length > 1)
    throw new Error(`the times and the values differ in length: ${lengths.join(' and ')}.`);
  let shared: Axis | undefined;
  if (parts) {
    const [{ column, part }] = parts;
    const times = timesOf(table, parts, cells.slice(columns.length), options.timeUnit !== undefined);
    const axis = timeAxisOf(times, (row, complaint) => cellError(table, column, row, complaint));
    if (axis.times && !axis.isOrdered && part === 'number' && options.time === undefined && !isSurelyTime(column))
      throw new Error(
        `'${column.name}' starts like a time, but then turns. Name the times with the option time, or give the rate with the option fs.`,
      );
    shared = { ...axis, timeUnit: times.timeUnit, warnings: times.warnings };
  }
  const deviations = errors && shared?.times && readColumns(table, [asNumbers(errors)], options)[0].values;
  const rival =
    shared || options.fs || table.columns[0]?.fs || table.columns.length < 2 ? undefined : possibleTime(table.columns);
  const empty = shared ? undefined : table.firstEmptyRow?.();
  return columns.map((column, index) => {
    const { values } = cells[index];
    const warnings = [
      ...(table.warnings ?? []),
      ...(column.warning ? [column.warning] : []),
      ...markMissing(values, column, options),
    ];
    if (!table.recording && values.every(Number.isNaN))
      throw new Error(`every value in the column '${column.name}' is missing.`);
    return seriesOn(
      inUnit(shared ?? countedAxis(column, options, rival, empty), options),
      values,
      column,
      warnings,
      deviations,
    );
  });
}

/** The series in a table with a row for each year and a column for each month. */
export function readMonthGrid(table: Table, columns: Column[], options: TimeOptions): Series {
  const [years, ...months] = readColumns(
    table,
    columns.map((column) => ({ column, as: 'number' })),
    options,
  ).map(({ values }) => values);
  const absent = years.findIndex(Number.isNaN);
  if (absent >= 0) throw cellError(table, columns[0], absent, 'is no year. Correct or remove that row.');
  const byMonth = (entry: (row: number, month: number) => number): Float64Array =>
    tabulate(12 * years.length, (index) => entry(Math.floor(index / 12), index % 12));
  const values = byMonth((row, month) => months[month][row]);
  const warnings = [...(table.warnings ?? []), ...markMissing(values, { name: 'the table' }, options)];
  const axis = timeAxisOf({ times: byMonth((row, month) => years[row] + month / 12) }, (index, complaint) =>
    cellError(table, columns[0], Math.floor(index / 12), complaint),
  );
  const own = { ...axis, timeUnit: 'year', fs: options.fs ?? axis.fs, warnings };
  const series = seriesOn(inUnit(own, options), values, { unit: columns[1].unit }, []);
  // The last year may be under way.
  const end = series.values.findLastIndex((value) => !Number.isNaN(value));
  return end < 0 || series.times ? series : series.slice({ to: series.start + end / series.fs });
}

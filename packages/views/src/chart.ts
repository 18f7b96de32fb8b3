import { argsort, describe, is, readOptions, tabulate } from '@bochner/numerics';
import type { Figure } from './figure.js';
import { chartOf, dodge, type DraftLayer } from './figures/chart.js';
import { figureOf } from './figures/finish.js';
import { FIGURE_RULES, type FigureOptions } from './figures/options.js';
import { pick } from './figures/reduce.js';

/** `x`, `y`, `color`, `lower` and `upper` name fields of the rows. */
export interface ChartOptions extends FigureOptions {
  /** Numbers, or text for categories. */
  x: string;
  /** Numbers. */
  y: string;
  /** Rows with the same value here make one curve. */
  color?: string;
  /** The ends of a band about a line, or of an interval about a point or a bar. */
  lower?: string;
  upper?: string;
  /** Default 'line', or 'bar' for categories. */
  mark?: 'line' | 'point' | 'bar';
}

type Row = Record<string, unknown>;

const MAX_COLOURS = 20;
const MAX_CATEGORIES = 200;

const RULES = {
  x: is.text.needed(),
  y: is.text.needed(),
  color: is.text,
  lower: is.text,
  upper: is.text,
  mark: is.oneOf(['line', 'point', 'bar']),
  ...FIGURE_RULES,
};

function requireRows(rows: readonly object[], fields: (string | undefined)[]): readonly Row[] {
  if (
    !Array.isArray(rows) ||
    rows.length === 0 ||
    rows.findIndex((row) => typeof row !== 'object' || row === null) >= 0
  )
    throw new TypeError(`chart: expected a list of records such as [{ step: 1, loss: 0.5 }], got ${describe(rows)}.`);
  const absent = fields.find((field) => field !== undefined && !rows.some((row) => field in row));
  if (absent !== undefined)
    throw new RangeError(`chart: no row has the field '${absent}'. The first has ${Object.keys(rows[0]).join(', ')}.`);
  return rows;
}

function numberIn(row: Row, field: string): number {
  const value = row[field] ?? NaN;
  if (typeof value === 'number') return Number.isFinite(value) ? value : NaN;
  throw new TypeError(`chart: the field '${field}' must hold numbers, got ${describe(value)}.`);
}

/** The places of the values that are no gaps, by rising value. */
function finiteInOrder(values: Float64Array): ArrayLike<number> {
  const places: number[] = [];
  for (let at = 0; at < values.length; at++) if (!Number.isNaN(values[at])) places.push(at);
  return argsort(pick(values, places)).map((rank) => places[rank]);
}

/** The rows that share each value of a field, in order of first appearance. */
function groupedBy(rows: readonly Row[], field: string, most: number): Map<string, Row[]> {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const name = String(row[field]);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)!.push(row);
  }
  if (groups.size <= most) return groups;
  throw new RangeError(`chart: the field '${field}' has ${groups.size} different values, and at most ${most} fit.`);
}

/**
 * A figure of your own numbers, from a list of records. Lines join the rows in order of `x`. A value that is missing or
 * not finite is a gap. At most 20 colours and 200 categories fit.
 */
export function chart(rows: readonly object[], options: ChartOptions): Figure {
  const { x, y, color, lower, upper, mark: wanted, ...settings } = readOptions('chart', options, RULES);
  const records = requireRows(rows, [x, y, color, lower, upper]);
  if ((lower === undefined) !== (upper === undefined))
    throw new RangeError('chart: give both lower and upper, or neither.');
  const isNamed = wanted === 'bar' || records.some((row) => typeof row[x] === 'string' || typeof row[x] === 'boolean');
  const mark = wanted ?? (isNamed ? 'bar' : 'line');
  const xNames = isNamed ? [...groupedBy(records, x, MAX_CATEGORIES).keys()] : undefined;
  if (xNames && records.every((row) => typeof row[x] === 'number')) xNames.sort((a, b) => Number(a) - Number(b));
  const placeOf = (row: Row): number => xNames?.indexOf(String(row[x])) ?? numberIn(row, x);
  const groups = color === undefined ? [[y, records] as const] : [...groupedBy(records, color, MAX_COLOURS)];
  const isApart = settings.layout === 'sideBySide';
  const abreast = isNamed && mark !== 'line' && !isApart && color !== x ? groups.length : 1;
  const notes: string[] = [];
  const layers = groups.map(([name, own], index): DraftLayer => {
    const places = tabulate(own.length, (at) => placeOf(own[at]));
    const order = finiteInOrder(places);
    if (order.length < own.length) notes.push(`Rows with no finite ${x} are left out.`);
    if (mark === 'bar' && new Set(places).size < places.length)
      throw new RangeError(
        `chart: several rows have the same ${x}, so their bars would hide each other. Give a color.`,
      );
    const column = (field: string): Float64Array =>
      pick(
        tabulate(own.length, (at) => numberIn(own[at], field)),
        order,
      );
    const shift = dodge(index % abreast, abreast);
    const hasSpan = lower !== undefined && upper !== undefined;
    return {
      mark: ({ line: hasSpan ? 'band' : 'line', point: hasSpan ? 'intervals' : 'points', bar: 'columns' } as const)[
        mark
      ],
      label: color !== undefined && typeof own[0][color] === 'number' ? `${color} ${name}` : name,
      x: tabulate(order.length, (at) => places[order[at]] + shift),
      y: column(y),
      ...(hasSpan && { lower: column(lower), upper: column(upper) }),
      ...(mark === 'bar' && { thickness: 0.7 / abreast }),
    };
  });
  const axes = { xTitle: x, yTitle: y, xNames };
  const drawing = chartOf(
    `${y} against ${x}${color === undefined ? '' : `: ${layers.map(({ label }) => label).join('; ')}`}.`,
    isApart ? layers.map((layer) => ({ ...axes, title: layer.label, layers: [layer] })) : [{ ...axes, layers }],
    notes,
  );
  return figureOf(drawing, settings);
}

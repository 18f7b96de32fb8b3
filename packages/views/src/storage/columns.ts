// Results as the columns of a table, for CSV and .npy files.
import type { Eigenvalues, FunctionDraws, Propagation } from '@bochner/kernels';
import type { Trajectory } from '@bochner/ntk-dynamics';
import {
  type ArrayInput,
  type Chains,
  describe,
  isList,
  NDArray,
  type Result,
  tabulate,
  toNDArray,
} from '@bochner/numerics';
import type {
  ArmaModel,
  Coefficients,
  Correlation,
  Orders,
  OrderSelection,
  Posterior,
  SeriesPrediction,
  Series,
  Spectrogram,
} from '@bochner/spectral';
import { isRecord } from '../records.js';
import { withUnit } from '../wording.js';

export type Column = [name: string, values: ArrayLike<unknown>];

interface Rows {
  x: NDArray;
  y: NDArray;
  features?: string[];
  labels?: unknown[];
  groups?: unknown[];
}

const counter = (name: string, { length }: ArrayLike<unknown>, first = 0): Column => [
  name,
  tabulate(length, (row) => first + row),
];

/** The columns of an array with one example a row. */
export function matrixColumns(name: string, { data, shape: [rows = 1] }: NDArray, names?: readonly string[]): Column[] {
  const width = data.length / rows || 0;
  return Array.from({ length: width }, (_, column) => [
    names?.length === width ? names[column] : width === 1 ? name : `${name}${column + 1}`,
    tabulate(rows, (row) => data[row * width + column]),
  ]);
}

/** The fields that are as long as the first list among them. */
function vectorsIn(record: object): Column[] {
  const lists = Object.entries(record).filter(
    ([name, values]) => name !== 'warnings' && isList(values) && typeof values[0] !== 'object',
  );
  return lists.filter(([, values]) => values.length === lists[0][1].length);
}

function timeColumn({ times, values, start, fs, timeUnit }: Series): Column {
  return [withUnit('time', timeUnit), times ?? tabulate(values.length, (row) => start + row / fs)];
}

const valueColumn = ({ name, unit, values }: Series): Column => [withUnit(name ?? 'value', unit), values];

function channelColumns(all: readonly Series[]): Column[] {
  const [first] = all;
  if (
    all.some(
      ({ fs, start, values }) => fs !== first.fs || start !== first.start || values.length !== first.values.length,
    )
  )
    throw new RangeError('the series differ in their times, so they make no table. Save each by itself.');
  return [timeColumn(first), ...all.map(valueColumn)];
}

/** A row for each record. A record within one gives columns such as 'period.median'. */
function recordColumns(records: readonly Record<string, unknown>[]): Column[] {
  const columns = new Map<string, unknown[]>();
  const add = (record: Record<string, unknown>, row: number, prefix: string): void => {
    for (const [key, value] of Object.entries(record)) {
      const name = prefix + key;
      if (value === undefined || ('kind' in record && ['kind', 'version', 'warnings'].includes(key))) continue;
      if (isRecord(value) || (Array.isArray(value) && value.length <= 2)) add({ ...value }, row, `${name}.`);
      else if (Object(value) === value && !(value instanceof Date))
        throw new TypeError(`${name} does not fit in a cell. Save the whole as .json.`);
      else (columns.get(name) ?? columns.set(name, new Array(records.length)).get(name)!)[row] = value;
    }
  };
  records.forEach((record, row) => add(record, row, ''));
  return [...columns];
}

/** Each kind whose table is more than its vectors side by side. */
const BY_KIND: Record<string, (result: never) => Column[]> = {
  series: (series: Series) => [
    ...channelColumns([series]),
    ...(series.errors ? [['error', series.errors] as Column] : []),
  ],
  recording: ({ channels }: { channels: Series[] }) => channelColumns(channels),
  posterior: (posterior: Posterior) => vectorsIn(posterior.psd()),
  armaModel: (model: ArmaModel) => vectorsIn(model.psd()),
  prediction: ({ time, values, lower, upper, observed }: SeriesPrediction) => [
    [withUnit('time', observed.timeUnit), time],
    ...vectorsIn({ values, lower, upper }),
  ],
  correlation: ({ values }: Correlation) => [counter('lag', values), ['correlation', values]],
  orders: ({ probability }: Orders) => [counter('order', probability), ['probability', probability]],
  orderSelection: (selection: OrderSelection) => [counter('order', selection.aic), ...vectorsIn(selection)],
  eigenvalues: ({ values }: Eigenvalues) => [['eigenvalue', values]],
  propagation: (result: Propagation) => [counter('layer', result.variance, 1), ...vectorsIn(result)],
  coefficients: ({ ar, ma }: Coefficients) =>
    recordColumns(
      Object.entries({ ar, ma }).flatMap(([part, lags]) =>
        Array.from(lags?.median ?? [], (median, k) => ({
          part,
          lag: k + 1,
          median,
          lower: lags!.lower[k],
          upper: lags!.upper[k],
        })),
      ),
    ),
  spectrogram: ({ time, frequency, power: { data } }: Spectrogram) => [
    ['frequency', data.map((_, at) => frequency[Math.floor(at / time.length)])],
    ['time', data.map((_, at) => time[at % time.length])],
    ['power', data],
  ],
  chains: ({ draws: { data, shape }, diagnostics }: Chains) => [
    ['chain', tabulate(shape[0] * shape[1], (row) => Math.floor(row / shape[1]))],
    ...matrixColumns(
      'parameter',
      new NDArray(data, [shape[0] * shape[1], shape[2]]),
      diagnostics.parameters.map(({ name }) => name),
    ),
  ],
  trajectory: ({ times, values, positions }: Trajectory) => [
    ...vectorsIn({ times, values }),
    ...matrixColumns('position', positions),
  ],
  functionDraws: ({ x, values: { data, shape } }: FunctionDraws) => {
    if (shape.length > 2) throw new TypeError('draws of several outputs make no table. Save their values as .npy.');
    const draws = Array.from({ length: shape[0] }, (_, draw): Column => [
      `draw${draw + 1}`,
      data.subarray(draw * shape[1], (draw + 1) * shape[1]),
    ]);
    return [...matrixColumns('x', x), ...draws];
  },
  dataset: ({ x, y, features, labels, groups }: Rows) => [
    ...matrixColumns('x', x, features),
    ...(labels ? [['label', labels] as Column] : matrixColumns('y', y)),
    ...(groups ? [['group', groups] as Column] : []),
  ],
  peak: (peak: Record<string, unknown>) => recordColumns([peak]),
  bandPower: (band: Record<string, unknown>) => recordColumns([band]),
};

const OF_VECTORS = ['spectrum', 'poles', 'training', 'flow', 'ensemble'];

/** The value as an array of numbers, if that is what it is. */
export function arrayOf(value: unknown): NDArray | undefined {
  let first = value;
  while (isList(first)) first = first[0];
  const isArray =
    value instanceof NDArray ||
    (isList(value) ? typeof first === 'number' : 'to1DArray' in Object(value) || 'dataSync' in Object(value));
  return isArray ? toNDArray('the array', value as ArrayInput) : undefined;
}

/** For a result, a list of records or of series, or a record of equally long lists and matrices. */
export function columnsOf(value: unknown): Column[] {
  const { kind, version } = Object(value) as Partial<Result>;
  if (kind && version) {
    if (Object.hasOwn(BY_KIND, kind)) return BY_KIND[kind](value as never);
    if (OF_VECTORS.includes(kind)) return vectorsIn(value as object);
    throw new TypeError(`a ${kind} makes no table. Save it as .json, or save one of its arrays.`);
  }
  if (Array.isArray(value) && value.length > 0) {
    if (value.every((item) => item?.kind === 'series')) return channelColumns(value);
    if (value.every(isRecord)) return recordColumns(value);
    if (value.every((item) => Object(item) !== item)) return [['value', value]];
  }
  if (!isRecord(value))
    throw new TypeError(`expected a result, an array or a list of records, got ${describe(value)}.`);
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  if (!fields.some(([, field]) => isList(field) || field instanceof NDArray)) return recordColumns([value]);
  const columns = fields.flatMap(([name, field]): Column[] => {
    if (isList(field) && Object(field[0]) !== field[0]) return [[name, field]];
    const matrix = arrayOf(field);
    if (matrix) return matrixColumns(name, matrix);
    throw new TypeError(`${name} is no list, as the other fields are. Save the whole as .json.`);
  });
  const unlike = columns.find(([, { length }]) => length !== columns[0][1].length);
  if (unlike)
    throw new RangeError(
      `${columns[0][0]} has ${columns[0][1].length} rows, but ${unlike[0]} has ${unlike[1].length}.`,
    );
  return columns;
}

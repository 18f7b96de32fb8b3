import { is, NDArray, readOptions, sizeOf } from '@bochner/numerics';
import { type Dataset, type LabelledDataset, toDataset } from '../dataset.js';
import { cellError, findColumn, listNames } from './columns.js';
import { FILE_RULES, type FileOptions, isColumn, withTable } from './open.js';
import type { Column, Table } from './table.js';
import {
  labelsOf,
  matrixOf,
  namesOf,
  nextGap,
  readVariables,
  rowCount,
  type Variable,
  withoutRows,
} from './variables.js';

type Name = string | number;

/** Columns are given by name, in any letter case, or by position from 1. */
export interface ReadTableOptions extends Omit<FileOptions, 'dayFirst'> {
  /** The column to predict, or several of numbers. */
  target?: Name | readonly Name[];
  /** Another file with a row for each example, which holds the target. */
  targetFile?: string;
  /** Default: 'classification' for text, for two values, and for whole numbers from −1 to 20 that repeat. */
  task?: 'classification' | 'regression';
  /** The column that says what each row was taken from, such as a patient. */
  group?: Name;
  /** The columns of `x`. Default: all the others, less dates and identifiers. */
  features?: readonly Name[];
  ignore?: readonly Name[];
  /** Columns that hold categories, though they look like numbers. Each category becomes a column of zeros and ones. */
  categorical?: readonly Name[];
  /** Leaves out the rows that have a missing value. By default they are an error. */
  dropIncomplete?: boolean;
  /** Needed only when labels differ as 'Healthy' and 'healthy' do: true keeps them apart, and false joins them. */
  matchCase?: boolean;
  /** The shape to give each example, such as [784] or [28, 28, 1]. */
  shape?: readonly number[];
}

const isColumns = is.listOf(isColumn);
const RULES = {
  target: is.either(isColumn, isColumns),
  targetFile: is.text,
  task: is.oneOf(['classification', 'regression']),
  group: isColumn,
  features: isColumns,
  ignore: isColumns,
  categorical: isColumns,
  dropIncomplete: is.boolean,
  matchCase: is.boolean,
  shape: is.listOf(is.integer(1)),
  ...FILE_RULES,
};

const MAX_CLASS_NUMBER = 20;
const [FEW_CATEGORIES, MAX_CATEGORIES] = [20, 1000];
const IDENTIFIER = /^(id|index|row|.*[_ ]id)$/i;
const QUANTITY_AS_TEXT =
  /^([$€£¥] ?-?[\d.,]+|\([\d.,]+\)|-?[\d.,]+(-| ?[%$€£°].?| \p{L}{1,5}(\/\p{L}+)?)|-?\d+[.,]\d+\p{L}{1,5})$/u;

function findAll(table: Table, wanted: Name | readonly Name[] = []): Column[] {
  return [wanted].flat().map((name) => findColumn(table, name));
}

/** Why a column that the user did not ask for is no feature, if it is none. */
function objectionTo(variable: Variable, hasNames: boolean): string | undefined {
  const { column, values, labels } = variable;
  if (labels?.length === 0) return 'it is empty';
  const rows = values.length;
  if (labels && 2 * values.filter(Number.isNaN).length > rows) return 'most of its texts are missing, as with remarks';
  const isUnique = labels
    ? labels.length > Math.min(MAX_CATEGORIES, Math.max(FEW_CATEGORIES, rows / 2)) ||
      (labels.length === rows && rows > 4)
    : false;
  if (isUnique) return `its ${labels!.length} different texts look like identifiers`;
  const isCounter =
    (column.named ? IDENTIFIER.test(column.name) : hasNames && column.index === 0) &&
    values.every(Number.isInteger) &&
    new Set(values).size === rows;
  return isCounter ? 'it only numbers the rows' : undefined;
}

/** Refuses a column such as '12 kg', '15 kg', which would otherwise pass for categories. */
function requireNoQuantities({ table, column, values, labels = [] }: Variable): void {
  const isQuantity = (label: Name): boolean => QUANTITY_AS_TEXT.test(String(label));
  if (2 * labels.filter(isQuantity).length <= labels.length) return;
  const row = values.indexOf(labels.findIndex(isQuantity));
  throw cellError(
    table,
    column,
    row,
    'is a number with a sign or unit. Write plain numbers, or list the column in the option categorical.',
  );
}

function holdsClasses({ values, labels, size }: Variable): boolean {
  if (labels || size > 1) return size === 1;
  const distinct = new Set<number>();
  for (let row = 0; row < values.length && distinct.size <= MAX_CLASS_NUMBER + 2; row++) distinct.add(values[row]);
  const isCode = (value: number): boolean => Number.isInteger(value) && value >= -1 && value <= MAX_CLASS_NUMBER;
  return (
    (distinct.size === 2 && values.length > 2) || ([...distinct].every(isCode) && 2 * distinct.size <= values.length)
  );
}

/** The variables with as many rows each and nothing missing, and a warning if that took rows away. */
function complete(variables: Variable[], dropIncomplete?: boolean): { kept: Variable[]; warnings: string[] } {
  const rows = rowCount(variables[0]);
  const unlike = variables.find((variable) => rowCount(variable) !== rows);
  if (unlike)
    throw new Error(
      `'${variables[0].column.name}' has ${rows} rows, but '${unlike.column.name}' has ${rowCount(unlike)}. Choose columns of one length with the option features.`,
    );
  const isDropped = new Uint8Array(rows);
  for (const variable of variables) {
    for (let row = nextGap(variable); row >= 0; row = nextGap(variable, row + 1)) {
      if (!dropIncomplete)
        throw cellError(
          variable.table,
          variable.column,
          row,
          'is a missing value. Fill it in, set the option dropIncomplete, or list the column in the option ignore.',
        );
      isDropped[row] = 1;
    }
  }
  const dropped = dropIncomplete ? isDropped.reduce((total, flag) => total + flag, 0) : 0;
  if (dropped === rows) throw new Error(rows > 0 ? 'every row has a missing value.' : 'the file holds no data.');
  if (dropped === 0) return { kept: variables, warnings: [] };
  const kept = variables.map((variable) => withoutRows(variable, isDropped));
  return { kept, warnings: [`${dropped} of ${rows} rows had a missing value and were left out.`] };
}

function inputsOf(features: Variable[], shape?: readonly number[]): { x: NDArray; features?: string[] } {
  const [{ column, values }] = features;
  const isWhole = features.length === 1 && column.shape;
  const matrix = isWhole ? new NDArray(values, [rowCount(features[0]), ...column.shape!]) : matrixOf(features);
  if (!shape) return { x: matrix, features: isWhole ? undefined : namesOf(features) };
  const [rows, ...own] = matrix.shape;
  if (sizeOf(shape) !== sizeOf(own))
    throw new Error(`each example has ${sizeOf(own)} values, which do not fill the shape [${shape.join(', ')}].`);
  return { x: new NDArray(matrix.data, [rows, ...shape]) };
}

function readTargetFile(path: string, options: ReadTableOptions): Promise<Variable[]> {
  return withTable('readTable', path, options, (table) => {
    const columns = options.target === undefined ? table.columns : findAll(table, options.target);
    if (options.target === undefined && columns.length > 1)
      throw new Error(`several columns could be the target: ${listNames(columns)}. Choose one with the option target.`);
    const variables = readVariables(table, columns, ({ kind }) => kind !== 'number', options);
    // Messages quote the file, which is closed by the time the rows are matched.
    if (!options.dropIncomplete) complete(variables);
    return variables;
  });
}

async function datasetOf(table: Table, options: ReadTableOptions): Promise<Dataset> {
  const own = options.target === undefined && options.targetFile === undefined ? table.labels : undefined;
  const targetFile = own && 'path' in own ? own.path : options.targetFile;
  const targets = targetFile ? [] : findAll(table, own && 'column' in own ? own.column : options.target);
  const [groups, ignored, categorical, listed] = [
    options.group,
    options.ignore,
    options.categorical,
    options.features,
  ].map((names) => findAll(table, names));
  const leaked = listed.find((column) => targets.includes(column));
  if (leaked) throw new Error(`'${leaked.name}' is the target, so it cannot be among the option features.`);
  const isAsked = (column: Column): boolean => listed.includes(column) || categorical.includes(column);
  const others = options.features
    ? listed
    : table.columns.filter(
        (column) =>
          ![...targets, ...groups].includes(column) &&
          (column.named || column.kind !== 'empty') &&
          (!table.labels || column.shape),
      );
  const leftOut: string[] = [];
  const keeps = (column: Column, objection?: string): boolean =>
    !objection ||
    isAsked(column) ||
    !leftOut.push(`The column '${column.name}' was left out, since ${objection}. The option features can include it.`);
  const isTime = ({ kind }: Column): boolean => kind === 'date' || kind === 'clock';
  const candidates = others.filter(
    (column) => !ignored.includes(column) && keeps(column, isTime(column) ? 'it holds times' : undefined),
  );

  const isCategorical = (column: Column): boolean =>
    targets.includes(column) && options.task === 'regression'
      ? false
      : column.kind !== 'number' ||
        categorical.includes(column) ||
        (groups.includes(column) && !listed.includes(column));
  const read = readVariables(table, [...targets, ...groups, ...candidates], isCategorical, options);
  const [inFile, inGroups] = [read.splice(0, targets.length), read.splice(0, groups.length)];
  const outputs = targetFile ? await readTargetFile(targetFile, options) : inFile;
  for (const variable of [...inFile, ...read])
    if (!categorical.includes(variable.column)) requireNoQuantities(variable);
  const hasNames = table.columns.some(({ named }) => named);
  const inputs = read.filter((variable) => keeps(variable.column, objectionTo(variable, hasNames)));
  if (inputs.length === 0) throw new Error(['no column is left for the features.', ...leftOut].join(' '));

  const { kept, warnings } = complete([...inputs, ...outputs, ...inGroups], options.dropIncomplete);
  const [features, y, [group]] = [kept.splice(0, inputs.length), kept.splice(0, outputs.length), kept];
  const isLabelled =
    y.length > 0 &&
    (options.task
      ? options.task === 'classification'
      : y.length === 1 && (Boolean(table.labels) || holdsClasses(y[0])));
  if (isLabelled ? y.length > 1 || y[0].size > 1 : y.some(({ labels }) => labels))
    throw new Error('the target must be one column of classes, or else columns of numbers.');
  return toDataset('readTable', {
    ...inputsOf(features, options.shape),
    ...(isLabelled ? { labels: labelsOf(y[0]) } : { y: y.length > 0 ? matrixOf(y) : undefined }),
    groups: group && labelsOf(group),
    warnings: [...leftOut, ...warnings, ...[...features, ...y].flatMap((variable) => variable.warnings)],
  });
}

/** Reads a table, an array or a file of images as a data set. It has `labels` and `classes` if the target holds classes. */
export function readTable(path: string, options: ReadTableOptions & { task: 'regression' }): Promise<Dataset>;
export function readTable(path: string, options?: ReadTableOptions): Promise<LabelledDataset>;
export async function readTable(path: string, options: ReadTableOptions = {}): Promise<Dataset> {
  const settings = readOptions('readTable', options, RULES);
  return withTable('readTable', path, settings, (table) => datasetOf(table, settings));
}

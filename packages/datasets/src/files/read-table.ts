import { is, type Label, NDArray, readOptions, sizeOf } from '@bochner/numerics';
import { type Dataset, type LabeledDataset, ofFiniteParts } from '../dataset.js';
import { findColumn, listNames } from './columns.js';
import { FILE_RULES, type FileOptions, isColumn, withTable } from './open.js';
import type { Column, Table } from './table.js';
import { complete, holdsClasses, objectionTo, requireNoQuantities } from './variable-checks.js';
import { labelsOf, matrixOf, namesOf, readVariables, rowCount, type Variable } from './variables.js';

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

function findAll(table: Table, wanted: Name | readonly Name[] = []): Column[] {
  return [wanted].flat().map((name) => findColumn(table, name));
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

interface Roles {
  targets: Column[];
  groups: Column[];
  categorical: Set<Column>;
  listed: Set<Column>;
  others: Column[];
  targetFile?: string;
}

/** What each column is for. `others` may become features. */
function rolesOf(table: Table, options: ReadTableOptions): Roles {
  const own = options.target === undefined && options.targetFile === undefined ? table.labels : undefined;
  const targetFile = own && 'path' in own ? own.path : options.targetFile;
  const targets = targetFile ? [] : findAll(table, own && 'column' in own ? own.column : options.target);
  const [groups, ignored] = [findAll(table, options.group), new Set(findAll(table, options.ignore))];
  const [categorical, listed] = [options.categorical, options.features].map((names) => new Set(findAll(table, names)));
  const leaked = targets.find((column) => listed.has(column));
  if (leaked) throw new Error(`'${leaked.name}' is the target, so it cannot be among the option features.`);
  // Beside images, every other column is a label.
  const isFree = (column: Column): boolean =>
    !targets.includes(column) &&
    !groups.includes(column) &&
    (table.labels ? Boolean(column.shape) : column.named || column.kind !== 'empty');
  const others = (options.features ? [...listed] : table.columns.filter(isFree)).filter(
    (column) => !ignored.has(column),
  );
  return { targets, groups, categorical, listed, others, targetFile };
}

function targetOf(
  table: Table,
  targets: Variable[],
  task: ReadTableOptions['task'],
): { labels?: Label[]; y?: NDArray } {
  if (targets.length === 0) return {};
  const isOneColumn = targets.length === 1 && targets[0].size === 1;
  const isLabelled = task
    ? task === 'classification'
    : isOneColumn && (Boolean(table.labels) || holdsClasses(targets[0]));
  if (isLabelled ? !isOneColumn : targets.some(({ labels }) => labels))
    throw new Error('the target must be one column of classes, or else columns of numbers.');
  return isLabelled ? { labels: labelsOf(targets[0]) } : { y: matrixOf(targets) };
}

async function datasetOf(table: Table, options: ReadTableOptions): Promise<Dataset> {
  const { targets, groups, categorical, listed, others, targetFile } = rolesOf(table, options);
  const leftOut: string[] = [];
  const keeps = (column: Column, objection?: string): boolean => {
    if (!objection || listed.has(column) || categorical.has(column)) return true;
    leftOut.push(`The column '${column.name}' was left out, since ${objection}. The option features can include it.`);
    return false;
  };
  const isTime = ({ kind }: Column): boolean => kind === 'date' || kind === 'clock';
  const candidates = others.filter((column) => keeps(column, isTime(column) ? 'it holds times' : undefined));
  const isCategorical = (column: Column): boolean => {
    if (targets.includes(column) && options.task === 'regression') return false;
    return column.kind !== 'number' || categorical.has(column) || (groups.includes(column) && !listed.has(column));
  };

  const read = readVariables(table, [...targets, ...groups, ...candidates], isCategorical, options);
  const [inFile, inGroups] = [read.splice(0, targets.length), read.splice(0, groups.length)];
  const outputs = targetFile ? await readTargetFile(targetFile, options) : inFile;
  for (const variable of [...inFile, ...read]) if (!categorical.has(variable.column)) requireNoQuantities(variable);
  const hasNames = table.columns.some(({ named }) => named);
  const inputs = read.filter((variable) => keeps(variable.column, objectionTo(variable, hasNames)));
  if (inputs.length === 0) throw new Error(['no column is left for the features.', ...leftOut].join(' '));

  const { kept, warnings } = complete([...inputs, ...outputs, ...inGroups], options.dropIncomplete);
  const [features, y, [group]] = [kept.splice(0, inputs.length), kept.splice(0, outputs.length), kept];
  return ofFiniteParts('readTable', {
    ...inputsOf(features, options.shape),
    ...targetOf(table, y, options.task),
    groups: group && labelsOf(group),
    warnings: [
      ...(table.warnings ?? []),
      ...leftOut,
      ...warnings,
      ...[...features, ...y].flatMap((variable) => variable.warnings),
    ],
  });
}

/** Reads a table or an array as a data set whose target is a quantity. */
export function readTable(path: string, options: ReadTableOptions & { task: 'regression' }): Promise<Dataset>;
/** Reads a table, an array or a file of images as a data set. It has `labels` and `classes` if the target holds classes. */
export function readTable(path: string, options?: ReadTableOptions): Promise<LabeledDataset>;
export async function readTable(path: string, options: ReadTableOptions = {}): Promise<Dataset> {
  const settings = readOptions('readTable', options, RULES);
  const { target, targetFile, group, features, ignore, categorical } = settings;
  const keepsMatrix = (targetFile !== undefined || !target) && !(group ?? features ?? ignore ?? categorical);
  return withTable('readTable', path, { ...settings, keepsMatrix }, (table) => datasetOf(table, settings));
}

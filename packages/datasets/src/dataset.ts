import {
  type ArrayInput,
  classesOf,
  describe,
  Examples,
  is,
  isList,
  type Label,
  NDArray,
  pickRows,
  readOptions,
  requireMemory,
  type Result,
  resultOf,
  toExamples,
  toNDArray,
  zeros,
} from '@bochner/numerics';

/** Where a data set comes from, and on what terms. */
export interface Credit {
  source: string;
  license: string;
  citation: string;
}

/** Examples with their targets, one a row. */
export interface Dataset extends Result<'dataset'> {
  x: Examples;
  /** One-hot rows for classes, or else the values to predict. Without a target it has no columns. */
  y: NDArray;
  /** The class of each example. */
  labels?: readonly Label[];
  /** The label that each column of `y` stands for. */
  classes?: readonly Label[];
  /** What each example was taken from, such as a patient. Splits keep a group on one side. */
  groups?: readonly Label[];
  /** The name of each column of `x`. */
  features?: readonly string[];
  credit?: Credit;
}

/** A data set whose targets are classes. */
export interface LabeledDataset extends Dataset {
  labels: readonly Label[];
  classes: readonly Label[];
}

/** What a data set is made from. Only `x` is needed, with one example a row. */
export interface DatasetParts {
  x: ArrayInput;
  /** Default: the one-hot rows of `labels`. */
  y?: ArrayInput;
  labels?: ArrayLike<Label>;
  /** Default: the labels that occur, sorted. */
  classes?: ArrayLike<Label>;
  groups?: ArrayLike<Label>;
  features?: readonly string[];
  credit?: Credit;
  warnings?: readonly string[];
}

const isLabels = is.satisfying<ArrayLike<Label>>('a list of numbers or strings', isList);
const RULES = {
  x: is.any<ArrayInput>('an array with one example a row').needed(),
  y: is.any<ArrayInput>('an array with one target a row'),
  labels: isLabels,
  classes: isLabels,
  groups: isLabels,
  features: is.listOf(is.text),
  credit: is.any<Credit>('{ source, license, citation }'),
  warnings: is.satisfying<readonly string[]>('a list of strings', Array.isArray).or([]),
  kind: is.oneOf(['dataset']),
  version: is.integer(1, 1),
};

// Most labels are small whole numbers, from −1 on, for which a table is several times quicker than a Map.
const CODES = 256;
const isCode = (label: Label): label is number =>
  typeof label === 'number' && ((label + 1) & (CODES - 1)) - 1 === label;

/** The labels that occur, in the order in which they first do. */
export function distinct(labels: readonly Label[] = []): Set<Label> {
  const [seen, isSeen] = [new Set<Label>(), new Uint8Array(CODES)];
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    // The rows of a group mostly follow each other.
    if (isCode(label) ? isSeen[label + 1] : row > 0 && label === labels[row - 1]) continue;
    if (isCode(label)) isSeen[label + 1] = 1;
    seen.add(label);
  }
  return seen;
}

/** The place of each label among `classes`. */
export function classIndices(caller: string, labels: readonly Label[], classes: readonly Label[]): Int32Array {
  const places = new Map(classes.map((label, place) => [label, place]));
  const ofCodes = new Int32Array(CODES).fill(-1);
  for (const [label, place] of places) if (isCode(label)) ofCodes[label + 1] = place;
  const indices = new Int32Array(labels.length);
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    const place = isCode(label)
      ? ofCodes[label + 1]
      : row > 0 && label === labels[row - 1]
        ? indices[row - 1]
        : (places.get(label) ?? -1);
    if (place < 0)
      throw new RangeError(
        `${caller}: the label ${describe(labels[row])} is not among the classes, ${describe(classes)}.`,
      );
    indices[row] = place;
  }
  return indices;
}

/** `list` as an array, which must hold one label for each of `count` examples. */
export function toLabels(name: string, list: ArrayLike<Label>, count: number): Label[] {
  const labels: Label[] = Array.isArray(list) ? list : Array.from(list);
  if (labels.length !== count)
    throw new RangeError(`${name} must have one entry for each of the ${count} examples, got ${labels.length}.`);
  for (let row = 0; row < count; row++)
    if (typeof labels[row] === 'number' ? (labels[row] as number) * 0 !== 0 : typeof labels[row] !== 'string')
      throw new TypeError(`${name}[${row}] must be a number or a string, got ${describe(labels[row])}.`);
  return labels;
}

function toClasses(caller: string, given: ArrayLike<Label>): Label[] {
  const classes = toLabels(`${caller}: classes`, Array.from(given), given.length);
  if (new Set(classes).size === classes.length) return classes;
  throw new RangeError(`${caller}: the classes must differ from each other, got ${describe(classes)}.`);
}

function oneHot(caller: string, labels: readonly Label[], classes: readonly Label[]): NDArray {
  requireMemory(
    `${caller}: one-hot targets of ${classes.length} classes`,
    labels.length * classes.length,
    'If the labels are quantities, give them as y.',
  );
  const y = zeros([labels.length, classes.length]);
  const [places, { data }] = [classIndices(caller, labels, classes), y];
  for (let row = 0; row < places.length; row++) data[row * classes.length + places[row]] = 1;
  return y;
}

/** Like `toExamples`, but a part of a data set may be empty. */
function toRows(name: string, input: ArrayInput): NDArray {
  const array = toNDArray(name, input);
  return array.data.length === 0 && array.shape.length > 1 ? array : toExamples(name, array);
}

/** Catches `{ ...data, labels }`, whose `y` would still teach the old labels. */
function requireAgreement(caller: string, y: NDArray, labels: readonly Label[], classes: readonly Label[]): void {
  const places = classIndices(caller, labels, classes);
  if (classes.length < 2 || y.shape[1] !== classes.length) return;
  let row = 0;
  while (row < places.length && y.data[row * classes.length + places[row]] !== 0) row++;
  if (row === places.length || !y.data.every((value) => value === 0 || value === 1)) return;
  throw new RangeError(
    `${caller}: labels[${row}] is ${describe(labels[row])}, but that row of y marks another class. Leave y out to have it made from the labels.`,
  );
}

/** Checks the parts of a data set against each other, and fills in those that follow from the rest. It copies none. */
export function toDataset(caller: string, parts: DatasetParts): Dataset {
  if (parts?.x === undefined)
    throw new TypeError(`${caller}: expected a data set, { x, labels } or { x, y }, got ${describe(parts)}.`);
  const given = readOptions(caller, parts, RULES);
  const x = toRows(`${caller}: x`, given.x);
  const [labels, groups] = (['labels', 'groups'] as const).map(
    (name) => given[name] && toLabels(`${caller}: ${name}`, given[name], x.shape[0]),
  );
  return ofFiniteParts(caller, { ...given, x, labels, groups });
}

/** The same for an `x` that is finite and has rows, and lists with a label for each. */
export function ofFiniteParts(
  caller: string,
  given: DatasetParts & { x: NDArray; labels?: Label[]; groups?: Label[] },
): Dataset {
  const [{ data, shape }, { labels, groups }] = [given.x, given];
  const [count] = shape;
  const classes = labels && (given.classes ? toClasses(caller, given.classes) : classesOf(distinct(labels)));
  const y = given.y ? toRows(`${caller}: y`, given.y) : labels ? oneHot(caller, labels, classes!) : zeros([count, 0]);
  if (y.shape[0] !== count) throw new RangeError(`${caller}: there are ${count} examples in x but ${y.shape[0]} in y.`);
  if (given.y && labels) requireAgreement(caller, y, labels, classes!);
  if (given.features && given.features.length !== shape.at(-1))
    throw new RangeError(`${caller}: x has ${shape.at(-1)} columns, but features names ${given.features.length}.`);
  return {
    ...resultOf('dataset', given.warnings),
    x: new Examples(data, shape, labels),
    y: new NDArray(y.data, y.shape),
    labels,
    classes,
    groups,
    features: given.features,
    credit: given.credit,
  };
}

/** The data set that these parts make. */
export type DatasetOf<Parts> = Parts extends { labels: ArrayLike<Label> } ? LabeledDataset : Dataset;

/** A data set of your own arrays. With `labels`, the targets `y` are their one-hot rows. */
export function dataset<Parts extends DatasetParts>(parts: Parts): DatasetOf<Parts> {
  const data = toDataset('dataset', parts);
  const [labels, groups] = [data.labels?.slice(), data.groups?.slice()];
  return { ...data, x: new Examples(data.x.data, data.x.shape, labels), labels, groups } as DatasetOf<Parts>;
}

export function pickLabels(list: readonly Label[], indices: ArrayLike<number>): Label[] {
  const picked = new Array<Label>(indices.length);
  for (let row = 0; row < picked.length; row++) picked[row] = list[indices[row]];
  return picked;
}

/** The examples at these indices. The classes stay those of the whole. */
export function pickExamples<Data extends Dataset>(data: Data, indices: Int32Array): Data {
  const [x, y] = [pickRows(data.x, indices), pickRows(data.y, indices)];
  const [labels, groups] = [data.labels, data.groups].map((list) => list && pickLabels(list, indices));
  return { ...data, x: new Examples(x.data, x.shape, labels), y, labels, groups };
}

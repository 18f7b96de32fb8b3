// The many forms that a model's answer takes, brought to one.
import {
  type ArrayInput,
  blockOf,
  classesOf,
  describe,
  type Examples,
  isList,
  type Label,
  NDArray,
  pickRows,
  rowOf,
  toExamples,
  zeros,
} from '@bochner/numerics';
import { classIndices, type Dataset, distinct, toLabels } from '../dataset.js';

interface Fields {
  labels?: ArrayLike<Label>;
  /** One example a row, one class a column. */
  probabilities?: ArrayInput;
  /** The label of each column. Default: the model's classes, or else the data's. */
  classes?: readonly Label[];
  mean?: ArrayInput;
  std?: ArrayInput;
}

interface Flow {
  kind: 'flow';
  testOutputs?: NDArray;
}

/** What a `predict` returns, a plain list of labels, outputs with one example a row, or a flow at its last time. */
export type PredictionInput = Fields | ArrayLike<Label> | ArrayInput | Flow;

/** A fitted classifier or regression, or a function from inputs to an answer. */
export type Predictor =
  { predict(x: Examples): PredictionInput; classes?: readonly Label[] } | ((x: Examples) => PredictionInput);

/** What was predicted, one example a row. The columns of `probabilities` are the classes of the data. */
export interface Predictions {
  labels?: Label[];
  probabilities?: NDArray;
  mean?: NDArray;
  std?: NDArray;
}

export function isPredictor(value: unknown): value is Predictor {
  return typeof value === 'function' || typeof (value as { predict?: unknown })?.predict === 'function';
}

function lastOutputs(caller: string, { testOutputs }: Flow): NDArray {
  if (!testOutputs) throw new RangeError(`${caller}: this flow has no test outputs. Give it the option test.`);
  return pickRows(testOutputs, [testOutputs.shape[0] - 1]);
}

function fieldsOf(caller: string, answer: PredictionInput, data: Dataset): Fields {
  if (typeof answer === 'object' && answer !== null) {
    if (isList(answer))
      return data.labels && !isList(answer[0]) ? { labels: answer as Label[] } : { mean: answer as ArrayInput };
    if ((answer as Flow).kind === 'flow') return { mean: lastOutputs(caller, answer as Flow) };
    if ('shape' in answer || 'to1DArray' in answer) return { mean: answer as ArrayInput };
    const { labels, probabilities, mean } = answer as Fields;
    if (labels ?? probabilities ?? mean) return answer as Fields;
  }
  throw new TypeError(
    `${caller}: a prediction is { labels, probabilities }, { mean }, a list of labels or an array of outputs, got ${describe(answer)}.`,
  );
}

function rowsFor(name: string, input: ArrayInput, count: number, columns: number): NDArray {
  const { data, shape } = toExamples(name, input);
  // A flow to one time has a first axis of length 1.
  if ((shape[0] === count || (shape[0] === 1 && shape[1] === count)) && data.length === count * columns)
    return new NDArray(data, [count, columns]);
  throw new RangeError(`${name} must have the shape [${count}, ${columns}], got [${shape.join(', ')}].`);
}

/** `own` are the classes that the model knows, which lack any that had no training example. */
function alignedProbabilities(caller: string, input: ArrayInput, data: Dataset, own: readonly Label[]): NDArray {
  const [count, classes] = [data.x.shape[0], data.classes!];
  const given = blockOf(rowsFor(`${caller}: the probabilities`, input, count, own.length));
  const places = classIndices(caller, own, classes);
  const aligned = zeros([count, classes.length]);
  for (let row = 0; row < count; row++) {
    let total = 0;
    for (let column = 0; column < own.length; column++) {
      const value = given.data[row * own.length + column];
      aligned.data[row * classes.length + places[column]] = value;
      total += value < 0 ? Infinity : value;
    }
    if (Math.abs(total - 1) > 1e-4)
      throw new RangeError(
        `${caller}: probabilities must be at least 0 and sum to 1, but row ${row} is ${describe(rowOf(given, row))}.`,
      );
  }
  return aligned;
}

function checkedLabels(caller: string, given: ArrayLike<Label>, { labels, classes }: Dataset): Label[] {
  const predicted = toLabels(`${caller}: the predicted labels`, given, labels!.length);
  const [known, types] = [new Set(classes), new Set(classes!.map((label) => typeof label))];
  const alien = [...distinct(predicted)].find(
    (label) =>
      !known.has(label) && (!types.has(typeof label) || (typeof label === 'number' && !Number.isInteger(label))),
  );
  if (alien === undefined) return predicted;
  throw new RangeError(
    `${caller}: the prediction ${describe(alien)} is no label like the classes, ${describe(classes)}. Give labels, or one output for each class.`,
  );
}

/** For each row, the class with the first largest value. */
function likeliest(ranking: NDArray, classes: readonly Label[]): Label[] {
  const { data, rows, columns } = blockOf(ranking);
  const labels = new Array<Label>(rows);
  for (let row = 0, at = 0; row < rows; row++, at += columns) {
    let best = 0;
    for (let column = 1; column < columns; column++) if (data[at + column] > data[at + best]) best = column;
    labels[row] = classes[best];
  }
  return labels;
}

/** `data` with any further classes that the model knows, and what the model or the answer predicts for it. */
export function predictionsOf(
  caller: string,
  given: Dataset,
  source: Predictor | PredictionInput,
): { data: Dataset; predictions: Predictions } {
  const answer = !isPredictor(source)
    ? source
    : typeof source === 'function'
      ? source(given.x)
      : source.predict(given.x);
  const fields = fieldsOf(caller, answer, given);
  const [count, outputs] = [given.x.shape[0], blockOf(given.y).columns];
  const [mean, std] = (['mean', 'std'] as const).map(
    (name) => fields[name] && rowsFor(`${caller}: the predicted ${name}`, fields[name], count, outputs),
  );
  if (!given.labels || !given.classes) {
    if (mean) return { data: given, predictions: { mean, std } };
    throw new RangeError(`${caller}: the prediction is of classes, but the data have no labels.`);
  }
  const own = fields.classes ?? (source as Fields).classes ?? given.classes;
  const known = new Set(given.classes);
  const further = classesOf(own).filter((label) => !known.has(label));
  const data = { ...given, classes: [...given.classes, ...further] };
  const probabilities = fields.probabilities && alignedProbabilities(caller, fields.probabilities, data, own);
  const ranking = probabilities ?? (outputs === given.classes.length ? mean : undefined);
  const labels = fields.labels
    ? checkedLabels(caller, fields.labels, data)
    : ranking && likeliest(ranking, data.classes);
  return { data, predictions: { labels, probabilities, mean, std } };
}

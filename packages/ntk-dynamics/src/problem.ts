// What finite training and the kernel flow have in common: the data, the loss and its reduction.
import { allocate, type ArrayInput, type Block, blockOf, describe, Examples, is, toExamples } from '@bochner/numerics';
import { LOSSES, type LossName } from './losses/index.js';

/** Inputs and their targets, one example a row. */
export interface Supervised {
  x: ArrayInput;
  y: ArrayInput;
}

export interface ProblemOptions {
  /** Default 'squaredError', which carries a factor ½. 'crossEntropy' acts on logits. */
  loss?: LossName;
  /** The loss is a 'mean' over examples (the default), a 'meanOverEntries' of the targets, or a 'sum'. */
  reduction?: 'mean' | 'meanOverEntries' | 'sum';
  /** Default 1. */
  learningRate?: number;
  /** Examples whose loss is followed but not trained on. */
  test?: Supervised;
}

export const PROBLEM_RULES = {
  loss: is.oneOf(Object.keys(LOSSES) as LossName[]).or('squaredError'),
  reduction: is.oneOf(['mean', 'meanOverEntries', 'sum']).or('mean'),
  learningRate: is.positive.or(1),
  test: is.any<Supervised>('{ x, y }'),
};

export interface Part {
  x: Examples;
  y: Block;
  /** What the summed loss is multiplied by. */
  weight: number;
  /** The reduced loss. `gradient` receives the derivative of the summed one. */
  loss(outputs: Float64Array, gradient?: Float64Array): number;
}

export interface Problem {
  lossTitle: string;
  train: Part;
  test?: Part;
  /** The training inputs, then the test inputs. */
  allInputs: Examples;
}

type Settings = Required<Pick<ProblemOptions, 'loss' | 'reduction'>> & Pick<ProblemOptions, 'test'>;

function readPart(name: string, data: Supervised, { loss, reduction }: Settings): Part {
  if (data?.x === undefined || data.y === undefined)
    throw new TypeError(`${name} must be { x, y }, got ${describe(data)}.`);
  const x = toExamples(`${name}.x`, data.x);
  const y = blockOf(toExamples(`${name}.y`, data.y));
  if (y.rows !== x.shape[0]) throw new RangeError(`${name} has ${x.shape[0]} examples in x but ${y.rows} in y.`);
  const objection = LOSSES[loss].objection?.(y);
  if (objection) throw new RangeError(`${name}.y does not suit the loss '${loss}', which ${objection}.`);
  const weight = 1 / { mean: y.rows, meanOverEntries: y.rows * y.columns, sum: 1 }[reduction];
  return { x, y, weight, loss: (outputs, gradient) => weight * LOSSES[loss].evaluate(outputs, y, gradient) };
}

export function readProblem(caller: string, data: Supervised, settings: Settings): Problem {
  const lossTitle = LOSSES[settings.loss].title;
  const train = readPart(`${caller}: train`, data, settings);
  if (!settings.test) return { lossTitle, train, allInputs: train.x };
  const test = readPart(`${caller}: test`, settings.test, settings);
  const [ofTrain, ofTest] = [train, test].map(
    ({ x, y }) => `inputs of shape [${x.shape.slice(1).join(', ')}] and ${y.columns} targets`,
  );
  if (ofTrain !== ofTest)
    throw new RangeError(`${caller}: the training examples have ${ofTrain}, but the test examples have ${ofTest}.`);
  const stacked = allocate(train.x.data.length + test.x.data.length);
  stacked.set(train.x.data);
  stacked.set(test.x.data, train.x.data.length);
  return {
    lossTitle,
    train,
    test,
    allInputs: new Examples(stacked, [train.y.rows + test.y.rows, ...train.x.shape.slice(1)]),
  };
}

export function requireOutputs(caller: string, { train }: Problem, outputs: number): void {
  if (outputs === train.y.columns) return;
  throw new RangeError(
    `${caller}: the network has ${outputs} outputs, but y has ${train.y.columns} columns. Build it with outputs: ${train.y.columns}.`,
  );
}

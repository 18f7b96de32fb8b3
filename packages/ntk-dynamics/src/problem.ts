// What finite training and the kernel flow have in common: the data, the loss and its reduction.
import { type ArrayInput, type Block, blockOf, describe, type Examples, is, toExamples } from '@bochner/numerics';
import { isLoss, type LossInput, toLoss } from './losses/index.js';
import type { Loss } from './losses/loss.js';

/** Inputs and their targets, one example a row. */
export interface Supervised {
  x: ArrayInput;
  y: ArrayInput;
}

/** Which loss, and how it is reduced to one number. */
export interface LossOptions {
  /** Default 'squaredError', which carries a factor ½. 'crossEntropy' and 'logistic' act on logits, and 'poisson' on log rates. */
  loss?: LossInput;
  /** The loss is a 'mean' over examples (the default), a 'meanOverEntries' of the targets, or a 'sum'. */
  reduction?: 'mean' | 'meanOverEntries' | 'sum';
}

/** The options that training and the flows have in common. */
export interface ProblemOptions extends LossOptions {
  /** Default 1. */
  learningRate?: number;
  /** Examples that are followed but not trained on. Without `y` there is no test loss. */
  test?: { x: ArrayInput; y?: ArrayInput };
}

export const LOSS_RULES = {
  loss: isLoss.or('squaredError'),
  reduction: is.oneOf(['mean', 'meanOverEntries', 'sum']).or('mean'),
};

export const PROBLEM_RULES = {
  ...LOSS_RULES,
  learningRate: is.positive.or(1),
  test: is.any<ProblemOptions['test']>('{ x, y }'),
};

export const isMomentum = is.numberThat('a number from 0 to below 1', (value) => value >= 0 && value < 1);

export interface Part {
  x: Examples;
  y: Block;
  /** What the summed loss is multiplied by. */
  weight: number;
  /** The reduced loss. `gradient` receives the derivative of the summed one. */
  loss(outputs: Float64Array, gradient?: Float64Array): number;
}

export interface Problem {
  loss: Loss;
  train: Part;
  test?: Pick<Part, 'x'> & Partial<Part>;
  /** The training inputs, then the test inputs. */
  allInputs: Examples;
}

type Settings = Required<LossOptions> & Pick<ProblemOptions, 'test'>;

export function partOf(x: Examples, y: Block, loss: Loss, reduction: Settings['reduction']): Part {
  const weight = 1 / { mean: y.rows, meanOverEntries: y.rows * y.columns, sum: 1 }[reduction];
  return { x, y, weight, loss: (outputs, gradient) => weight * loss.evaluate(outputs, y, gradient) };
}

function readPart(name: string, data: Supervised, loss: Loss, { reduction }: Settings): Part {
  if (data?.x === undefined || data.y === undefined)
    throw new TypeError(`${name} must be { x, y }, got ${describe(data)}.`);
  const x = toExamples(`${name}.x`, data.x);
  const y = blockOf(toExamples(`${name}.y`, data.y));
  if (y.rows !== x.shape[0]) throw new RangeError(`${name} has ${x.shape[0]} examples in x but ${y.rows} in y.`);
  const objection = loss.objection?.(y);
  if (objection) throw new RangeError(`${name}.y does not suit the loss (${loss.title}), which ${objection}.`);
  return partOf(x, y, loss, reduction);
}

export function readProblem(caller: string, data: Supervised, settings: Settings): Problem {
  const loss = toLoss(settings.loss);
  const train = readPart(`${caller}: train`, data, loss, settings);
  if (settings.test === undefined) return { loss, train, allInputs: train.x };
  const test: NonNullable<Problem['test']> =
    settings.test.y === undefined
      ? { x: toExamples(`${caller}: test.x`, settings.test.x) }
      : readPart(`${caller}: test`, settings.test as Supervised, loss, settings);
  const [ofTrain, ofTest] = [train, test].map(
    ({ x, y = train.y }) => `inputs of shape [${x.shape.slice(1).join(', ')}] and ${y.columns} targets`,
  );
  if (ofTrain !== ofTest)
    throw new RangeError(`${caller}: the training examples have ${ofTrain}, but the test examples have ${ofTest}.`);
  return { loss, train, test, allInputs: train.x.followedBy(test.x) };
}

export function requireOutputs(caller: string, { train }: Problem, outputs: number): void {
  if (outputs === train.y.columns) return;
  throw new RangeError(
    `${caller}: the network has ${outputs} outputs, but y has ${train.y.columns} columns. Build it with outputs: ${train.y.columns}.`,
  );
}

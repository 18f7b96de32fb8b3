import {
  argmax,
  type ArrayInput,
  type Block,
  blockOf,
  classesOf,
  describe,
  type Differentiable,
  isList,
  type Label,
  maximize,
  type NDArray,
  readOptions,
  type Result,
  rowOf,
  softmax,
  toExamples,
  zeros,
} from '@bochner/numerics';
import { type Kernel, requireKernel } from '../kernel.js';
import { GaussianProcess } from './gaussian-process.js';
import { GP_RULES, type GpOptions, gpRegression } from './regression.js';

const OFFSET = 0.1;
const CALIBRATION_EXAMPLES = 1000;
const MOST_CLASSES = 10_000;

/** The log likelihood of the labels under softmax(sharpness · scores), as a function of the log of the sharpness. */
function labelLikelihood(scores: Block, truths: number[]): Differentiable {
  const { rows, columns } = scores;
  // As in Platt scaling, a little doubt about each label keeps the fit finite when none is wrong.
  const doubt = 1 / (rows + 2) / (columns - 1);
  const margins = new Float64Array(rows * columns);
  let wanted = 0;
  truths.forEach((truth, row) => {
    const own = rowOf(scores, row);
    const top = own[argmax(own)];
    for (let column = 0; column < columns; column++) {
      const margin = (margins[row * columns + column] = own[column] - top);
      wanted += margin * (column === truth ? 1 - doubt * (columns - 1) : doubt);
    }
  });
  return ([log], gradient) => {
    const sharpness = Math.exp(log);
    let [logSums, expected] = [0, 0];
    for (let start = 0; start < margins.length; start += columns) {
      let total = 0;
      let weighted = 0;
      for (let at = start; at < start + columns; at++) {
        const weight = Math.exp(sharpness * margins[at]);
        total += weight;
        weighted += weight * margins[at];
      }
      logSums += Math.log(total);
      expected += weighted / total;
    }
    gradient[0] = sharpness * (wanted - expected);
    return sharpness * wanted - logSums;
  };
}

/** Classification as regression on the targets one-hot − 0.1. */
export class GpClassifier<Class extends Label = Label> implements Result<'gpClassifier'> {
  readonly kind = 'gpClassifier';
  readonly version = 1;
  readonly warnings: readonly string[];
  /** In the order of the columns of the probabilities. */
  readonly classes: readonly Class[];
  /** The regression behind it, with its own mean and standard deviation. */
  readonly regression: GaussianProcess<NDArray>;
  /** The probabilities are softmax(sharpness · mean). It is fitted to the leave-one-out predictions. */
  readonly sharpness: number;
  /** The share of training examples, of at most 1,000, that all the others classify rightly. The iterative solver leaves them out together. */
  readonly leaveOneOutAccuracy: number;

  /** @internal */
  constructor(regression: GaussianProcess<NDArray>, classes: readonly Class[]) {
    [this.regression, this.classes, this.warnings] = [regression, classes, regression.warnings];
    const { indices, mean } = GaussianProcess.validation(regression, CALIBRATION_EXAMPLES);
    const truths = Array.from(indices, (index) => argmax(rowOf(blockOf(regression.y), index)));
    const { position } = maximize(labelLikelihood(mean, truths), Float64Array.of(1), { tolerance: 1e-4, maxStep: 1 });
    this.sharpness = Math.exp(position[0]);
    this.leaveOneOutAccuracy = truths.filter((truth, row) => argmax(rowOf(mean, row)) === truth).length / truths.length;
  }

  /** The most probable label of each example, and the probabilities of the classes, one example a row. */
  predict(z: ArrayInput): { labels: Class[]; probabilities: NDArray } {
    const probabilities = this.regression.mean(z);
    const rows = Array.from({ length: probabilities.shape[0] }, (_, row) => rowOf(blockOf(probabilities), row));
    const labels = rows.map((scores) => this.classes[argmax(scores)]);
    for (const scores of rows) scores.set(softmax(scores, this.sharpness));
    return { labels, probabilities };
  }
}

/**
 * A Gaussian process classifier: regression on the one-hot targets less 0.1, with probabilities calibrated on its
 * leave-one-out predictions. The labels may be numbers or strings, of up to 10,000 classes.
 */
export function gpClassification<Class extends Label>(
  kernel: Kernel,
  data: { x: ArrayInput; labels: ArrayLike<Class> },
  options: GpOptions = {},
): GpClassifier<Class> {
  requireKernel('gpClassification', kernel);
  readOptions('gpClassification', options, GP_RULES);
  if (data?.x === undefined || !isList(data.labels))
    throw new TypeError(`gpClassification: the data must be { x, labels }, got ${describe(data)}.`);
  const x = toExamples('gpClassification: x', data.x);
  const labels = Array.from(data.labels);
  if (labels.length !== x.shape[0])
    throw new RangeError(`gpClassification: there are ${x.shape[0]} examples in x but ${labels.length} labels.`);
  const bad = labels.findIndex((label) => typeof label !== 'string' && !Number.isFinite(label));
  if (bad >= 0)
    throw new TypeError(`gpClassification: labels[${bad}] must be a number or a string, got ${describe(labels[bad])}.`);
  if (labels.some((label) => typeof label !== typeof labels[0]))
    throw new TypeError('gpClassification: the labels mix numbers and strings. Make them all one or the other.');
  const classes = classesOf(labels);
  if (classes.length < 2)
    throw new RangeError(`gpClassification: every label is ${describe(labels[0])}. It takes at least two classes.`);
  if (classes.length > MOST_CLASSES)
    throw new RangeError(
      `gpClassification: the limit is ${MOST_CLASSES} classes, got ${classes.length}. For a quantity, use gpRegression.`,
    );
  const columns = new Map(classes.map((label, column) => [label, column]));
  const y = zeros([labels.length, classes.length]);
  y.data.fill(-OFFSET);
  labels.forEach((label, row) => (y.data[row * classes.length + columns.get(label)!] += 1));
  return new GpClassifier(gpRegression(kernel, { x, y }, options), classes);
}

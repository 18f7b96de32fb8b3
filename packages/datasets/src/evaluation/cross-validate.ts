import {
  describe,
  type Label,
  type NDArray,
  ndarray,
  pickRows,
  type Result,
  resultOf,
  withProgress,
  zeros,
} from '@bochner/numerics';
import { type DatasetOf, type DatasetParts, distinct, pickLabels, toDataset } from '../dataset.js';
import { type Plan, planOf, type SplitsOptions } from './plan.js';
import { isPredictor, type Predictor, type Predictions, predictionsOf } from './predictions.js';
import { type Measures, measuresOf } from './score.js';
import { splitAt } from './split.js';

/** Its own scores are those of all held-out predictions together. */
export interface CrossValidation extends Result<'crossValidation'>, Measures {
  method: Plan['method'];
  /** Whether each group stayed on one side. */
  grouped: boolean;
  /** The scores of each split, with the groups that it tested on. */
  folds: (Measures & { groups?: Label[] })[];
  /** All predictions, split after split. `rows` gives the place in the data of each. */
  heldOut: Predictions & { rows: Int32Array };
}

// A model's warning may quote a figure that differs from split to split.
const MOST_WARNINGS = 3;
// All are kept, and their labels would fill the heap.
const MAX_PREDICTIONS = 5e7;

// Many times quicker than flat().
function joined(parts: Label[][]): Label[] {
  const whole: Label[] = [];
  for (const part of parts) for (let row = 0; row < part.length; row++) whole.push(part[row]);
  return whole;
}

/** A model may write each split's predictions into the same array. */
function copyOfPredictions({ labels, probabilities, mean, std }: Predictions): Predictions {
  const copy = (array?: NDArray): NDArray | undefined => array && ndarray(array);
  return { labels: labels?.slice(), probabilities: copy(probabilities), mean: copy(mean), std: copy(std) };
}

function stacked(parts: (NDArray | undefined)[]): NDArray | undefined {
  if (!parts.every((part) => part !== undefined)) return undefined;
  const whole = zeros([parts.reduce((rows, { shape }) => rows + shape[0], 0), parts[0].shape[1]]);
  parts.reduce((offset, { data }) => (whole.data.set(data, offset), offset + data.length), 0);
  return whole;
}

/**
 * Calls `fit` on the training part of each split, and scores the model that it returns on the rest. The default is five
 * folds that keep groups whole. Whatever is learnt from data, such as a choice of columns, belongs inside `fit`.
 */
export function crossValidate<Parts extends DatasetParts>(
  data: Parts,
  fit: (train: DatasetOf<Parts>, index: number) => Predictor,
  options: SplitsOptions = {},
): CrossValidation {
  const whole = toDataset('crossValidate', data);
  if (typeof fit !== 'function')
    throw new TypeError(`crossValidate: fit must be a function from training data to a model, got ${describe(fit)}.`);
  if (whole.y.data.length === 0) throw new RangeError('crossValidate: the data have neither labels nor y to score on.');
  const plan = planOf('crossValidate', whole, options);
  if (plan.tested > MAX_PREDICTIONS)
    throw new RangeError(
      `crossValidate: these splits make ${plan.tested} predictions, and the limit is ${MAX_PREDICTIONS / 1e6} million. Use fewer repeats.`,
    );
  const [ofSplits, ofModels] = [new Set<string>(), new Set<string>()];
  const results = withProgress('Cross-validating', (report) =>
    Array.from({ length: plan.count }, (_, index) => {
      report(index / plan.count);
      const { train, test, rows, warnings: doubts } = splitAt(whole, plan, index);
      let model: Predictor;
      try {
        model = fit(train as DatasetOf<Parts>, index);
      } catch (cause) {
        if (!(cause instanceof RangeError)) throw cause;
        const own = doubts.filter((doubt) => !whole.warnings.includes(doubt));
        const where = `crossValidate: the fit failed in split ${index + 1} of ${plan.count}.`;
        throw new RangeError([where, ...own, cause.message].join(' '), { cause });
      }
      if (!isPredictor(model))
        throw new TypeError(
          `crossValidate: fit must return a model with predict, or a function, got ${describe(model)}.`,
        );
      for (const doubt of doubts) ofSplits.add(doubt);
      for (const warning of (model as Partial<Result>).warnings ?? []) ofModels.add(warning);
      const { data: scored, predictions } = predictionsOf('crossValidate', test, model);
      const fold = { ...measuresOf(scored, predictions), groups: test.groups && [...distinct(test.groups)] };
      return { rows: rows.test, predictions: copyOfPredictions(predictions), fold };
    }),
  );
  const all = results.map(({ predictions }) => predictions);
  const rows = new Int32Array(results.reduce((total, result) => total + result.rows.length, 0));
  results.reduce((offset, result) => (rows.set(result.rows, offset), offset + result.rows.length), 0);
  const heldOut = {
    rows,
    labels: all.every(({ labels }) => labels) ? joined(all.map(({ labels }) => labels!)) : undefined,
    probabilities: stacked(all.map(({ probabilities }) => probabilities)),
    mean: stacked(all.map(({ mean }) => mean)),
    std: stacked(all.map(({ std }) => std)),
  };
  const { y, labels, classes } = whole;
  const truth = { y: pickRows(y, rows), labels: labels && pickLabels(labels, rows), classes };
  return {
    ...resultOf('crossValidation', [...ofSplits, ...[...ofModels].slice(0, MOST_WARNINGS)]),
    ...measuresOf(truth, heldOut),
    method: plan.method,
    grouped: plan.grouped,
    folds: results.map(({ fold }) => fold),
    heldOut,
  };
}

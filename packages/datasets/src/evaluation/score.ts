import { classesOf, describe, type Result, resultOf, toNDArray, zeros } from '@bochner/numerics';
import { classIndices, type Dataset, type DatasetParts, distinct, toDataset } from '../dataset.js';
import {
  type LabelScores,
  labelScores,
  type ProbabilityScores,
  probabilityScores,
  type ValueScores,
  valueScores,
} from './measures.js';
import { type PredictionInput, isPredictor, type Predictor, type Predictions, predictionsOf } from './predictions.js';

/** The scores that the prediction allows: of its labels, of its probabilities and of its values. */
export interface Measures extends Partial<LabelScores & ProbabilityScores & ValueScores> {
  /** The number of predictions. */
  count: number;
}

/** What `score` gives. A score that is undefined, such as `auc` on one class, is absent. */
export interface Scores extends Result<'scores'>, Measures {}

export function measuresOf(data: Pick<Dataset, 'y' | 'labels' | 'classes'>, predictions: Predictions): Measures {
  const { labels, probabilities, mean } = predictions;
  const measures = { count: data.y.shape[0], ...(mean && valueScores(data.y, mean)) };
  if (!labels) return measures;
  const classes = [...new Set([...data.classes!, ...classesOf(distinct(labels))])];
  const truth = classIndices('score', data.labels!, classes);
  return {
    ...measures,
    ...labelScores(truth, classIndices('score', labels, classes), classes),
    ...(probabilities && probabilityScores(truth, probabilities)),
  };
}

/**
 * How well a fitted model, the network of a training run, or a prediction that was already made, matches the labels or
 * targets of `test`. The scores are defined as in scikit-learn.
 */
export function score(
  test: Partial<DatasetParts>,
  model: Predictor | PredictionInput | { kind: 'training'; network: Predictor },
): Scores {
  const { kind, network } = Object(model);
  const prediction: Predictor | PredictionInput = kind === 'training' ? network : model;
  const count = test?.labels?.length ?? (test?.y && toNDArray('score: y', test.y).shape[0]);
  if (!count) throw new TypeError(`score: expected test data with labels or y, got ${describe(test)}.`);
  if (isPredictor(prediction) && !test.x) throw new TypeError('score: a model needs test data with inputs, x.');
  const given = toDataset('score', { ...test, x: test.x ?? zeros([count, 0]) });
  const { data, predictions } = predictionsOf('score', given, prediction);
  return { ...resultOf('scores'), ...measuresOf(data, predictions) };
}

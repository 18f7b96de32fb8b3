// The usual scores, as scikit-learn defines them.
import {
  argsort,
  block,
  blockOf,
  type Label,
  mean,
  type NDArray,
  rowOf,
  sum,
  transpose,
  zeros,
} from '@bochner/numerics';

/** The scores of predicted labels. */
export interface LabelScores {
  accuracy: number;
  /** The mean recall of the classes that occur. */
  balancedAccuracy: number;
  /** The mean over the classes that occur or are predicted. */
  f1: number;
  /** A class that is never predicted has precision 0, and one that never occurs has recall 0. */
  byClass: { label: Label; count: number; precision: number; recall: number; f1: number }[];
  /** Counts, with the true class as the row and the predicted one as the column, in the order of `byClass`. */
  confusion: NDArray;
}

/** The scores of predicted probabilities. */
export interface ProbabilityScores {
  logLoss: number;
  /** The squared error of the probabilities, summed over the classes, and halved if there are two. */
  brier: number;
  /** The area under the ROC curve of each class against the rest, averaged. Absent if only one class occurs. */
  auc?: number;
}

/** Each is found for each output, and then averaged. */
export interface ValueScores {
  mse: number;
  rmse: number;
  mae: number;
  /** Of the outputs that vary. Absent if none does. */
  r2?: number;
}

// A smaller sum of squares has lost digits.
const LEAST_SQUARES = 1e-290;

function average(values: number[]): number | undefined {
  return values.length > 0 ? mean(Float64Array.from(values)) : undefined;
}

/** `truth` and `predicted` are places among `classes`. */
export function labelScores(truth: Int32Array, predicted: Int32Array, classes: readonly Label[]): LabelScores {
  const confusion = zeros([classes.length, classes.length]);
  for (let row = 0; row < truth.length; row++) confusion.data[truth[row] * classes.length + predicted[row]]++;
  const [byTruth, byPrediction] = [blockOf(confusion), transpose(blockOf(confusion))];
  const tallies = classes.map((label, place) => ({
    label,
    right: confusion.get(place, place),
    count: sum(rowOf(byTruth, place)),
    claimed: sum(rowOf(byPrediction, place)),
  }));
  const byClass = tallies.map(({ label, right, count, claimed }) => ({
    label,
    count,
    precision: right / (claimed || 1),
    recall: right / (count || 1),
    f1: (2 * right) / (count + claimed || 1),
  }));
  return {
    accuracy: tallies.reduce((total, { right }) => total + right, 0) / truth.length,
    balancedAccuracy: average(byClass.filter(({ count }) => count > 0).map(({ recall }) => recall))!,
    f1: average(byClass.filter(({ count }, place) => count + tallies[place].claimed > 0).map(({ f1 }) => f1))!,
    byClass,
    confusion,
  };
}

/** The chance that an example of the class `place` outranks one of another, with ties as half. */
function areaUnderRoc(ranking: Float64Array, truth: Int32Array, place: number): number {
  const order = argsort(ranking);
  let [wins, positives, negatives] = [0, 0, 0];
  for (let from = 0, to = 0; from < order.length; from = to) {
    let tied = 0;
    for (; to < order.length && ranking[order[to]] === ranking[order[from]]; to++)
      tied += +(truth[order[to]] === place);
    const others = to - from - tied;
    wins += tied * (negatives + others / 2);
    positives += tied;
    negatives += others;
  }
  return wins / (positives * negatives);
}

export function probabilityScores(truth: Int32Array, probabilities: NDArray): ProbabilityScores {
  const { data, rows, columns } = blockOf(probabilities);
  const counts = new Int32Array(columns);
  let [logs, squares] = [0, 0];
  for (let row = 0; row < rows; row++) {
    counts[truth[row]]++;
    logs -= Math.log(Math.max(data[row * columns + truth[row]], Number.EPSILON));
    for (let column = 0; column < columns; column++)
      squares += (data[row * columns + column] - Number(column === truth[row])) ** 2;
  }
  const byClass = transpose(blockOf(probabilities));
  const present = [...counts.keys()].filter((place) => counts[place] > 0);
  return {
    logLoss: logs / rows,
    brier: squares / rows / (columns === 2 ? 2 : 1),
    auc: average(present.length < 2 ? [] : present.map((place) => areaUnderRoc(rowOf(byClass, place), truth, place))),
  };
}

function scoresOfOutput(wanted: Float64Array, got: Float64Array): Omit<ValueScores, 'rmse'> {
  const [centre, first, { length }] = [mean(wanted), wanted[0], wanted];
  let [squares, sizes, variation, change] = [0, 0, 0, 0];
  for (let row = 0; row < length; row++) {
    const value = wanted[row];
    const error = value - got[row];
    squares += error * error;
    sizes += Math.abs(error);
    variation += (value - centre) ** 2;
    change += Math.abs(value - first);
  }
  const isLost = (total: number, size: number): boolean => size > 0 && !(total > LEAST_SQUARES && total < Infinity);
  if (isLost(squares, sizes) || isLost(variation, change))
    throw new RangeError('score: the targets or their errors are too large or too small to square. Change their unit.');
  return { mse: squares / length, mae: sizes / length, r2: change > 0 ? 1 - squares / variation : undefined };
}

export function valueScores(truth: NDArray, predicted: NDArray): ValueScores {
  const [wanted, got] = [truth, predicted]
    .map(blockOf)
    .map((all) => (all.columns > 1 ? transpose(all) : block(1, all.rows, all.data)));
  const outputs = Array.from({ length: wanted.rows }, (_, output) =>
    scoresOfOutput(rowOf(wanted, output), rowOf(got, output)),
  );
  return {
    mse: average(outputs.map(({ mse }) => mse))!,
    rmse: average(outputs.map(({ mse }) => Math.sqrt(mse)))!,
    mae: average(outputs.map(({ mae }) => mae))!,
    r2: average(outputs.flatMap(({ r2 }) => r2 ?? [])),
  };
}

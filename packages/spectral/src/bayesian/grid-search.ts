import { dot, type NDArray, rowOf, timeSeriesFolds, withProgress, zeros } from '@bochner/numerics';
import { hasGaps } from '../series.js';
import { jointMode } from './closed-form.js';
import { fitStably } from './conjugate.js';
import { lagRegression } from './lags.js';
import { type ArPrior, explicitPrior } from './priors.js';

const SCALES = [0.1, 1, 10, 100];
const MEANS = [-10, -8, -6, -4, -2, 0, 2, 4, 6, 8, 10];
const FOLDS = 5;

/** What the prior 'gridSearch' tried, and what it chose. */
export interface GridSearch {
  /** The mean test log likelihood at the joint mode, over λ, α and β in 0.1, 1, 10, 100 and the mean in −10, −8, …, 10. */
  scores: NDArray;
  best: ArPrior;
}

/** Chooses a prior by cross-validation over five expanding folds. */
export function searchGrid(stretches: readonly Float64Array[], order: number): GridSearch {
  const [x] = stretches;
  if (stretches.length > 1 || hasGaps(x))
    throw new RangeError("bayesianAr: the prior 'gridSearch' needs one series without gaps. Leave the prior out.");
  const folds = timeSeriesFolds(x.length - order, FOLDS).map(({ from, to }) => ({
    train: lagRegression([x.subarray(0, order + from)], order),
    test: lagRegression([x.subarray(from, order + to)], order),
  }));
  const priors = SCALES.flatMap((lambda) =>
    SCALES.flatMap((alpha) => SCALES.flatMap((beta) => MEANS.map((mean) => ({ lambda, alpha, beta, mean })))),
  );
  const scores = zeros([SCALES.length, SCALES.length, SCALES.length, MEANS.length]);
  let best = 0;
  withProgress('Grid search', (report) =>
    priors.forEach((prior, index) => {
      report(index / priors.length);
      for (const { train, test } of folds) {
        const { coefficients, variance } = jointMode(fitStably(train, explicitPrior(prior, order)));
        const filter = Float64Array.of(...coefficients, -1);
        const squares = filter.reduce((total, weight, row) => total + weight * dot(rowOf(test.gram, row), filter), 0);
        scores.data[index] -= (test.rows * Math.log(2 * Math.PI * variance) + squares / variance) / (2 * FOLDS);
      }
      if (scores.data[index] > scores.data[best]) best = index;
    }),
  );
  return { scores, best: priors[best] };
}

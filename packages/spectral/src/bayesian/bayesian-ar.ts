import { copyOf, is, NDArray, random, readOptions, sum } from '@bochner/numerics';
import { Posterior } from '../posterior/posterior.js';
import { requireComplete, Series, type SeriesInput, toSeries } from '../series.js';
import { type Average, drawAverage, weigh } from './average.js';
import { closedFormOf } from './closed-form.js';
import { fitByGram, fitStably } from './conjugate.js';
import { lagRegression } from './lags.js';
import { type ArPrior, defaultPriors, explicitPrior } from './priors.js';
import { standardize } from './standardize.js';

export interface BayesianArOptions {
  /** Samples per unit of time, for input that is no `Series`. Default 1. */
  fs?: number;
  /** The number of lags. Default: all orders, weighed by their evidence. */
  order?: number;
  /** Needs an `order`. Default: a family of priors that needs no tuning, weighed by their evidence. */
  prior?: ArPrior;
  /** Whether `prior` is meant for data of mean 0 and variance 1. Default true. Results are in the data's units either way. */
  standardize?: boolean;
  /** Default 4,000. */
  draws?: number;
  seed?: number;
}

const MAX_ORDER = 500;

const RULES = {
  fs: is.positive,
  order: is.integer(1, 2000),
  prior: is.any<ArPrior>('{ lambda, alpha, beta }'),
  standardize: is.boolean.or(true),
  draws: is.integer(100, 1e6).or(4000),
  seed: is.seed,
};

function averageDefault(values: Float64Array, maxOrder: number, fixed: boolean): Average {
  const regression = lagRegression([values], maxOrder);
  const priors = defaultPriors(maxOrder);
  const share = -Math.log(priors.length * (fixed ? 1 : maxOrder + 1));
  const logPrior = (order: number): number => (fixed && order !== maxOrder ? -Infinity : share);
  return weigh(
    priors.map((prior) => ({ fit: () => fitByGram(regression, prior), logPrior })),
    maxOrder,
  );
}

/** Doubles the largest order for as long as the posterior piles up near it. */
function averageOverOrders(values: Float64Array, warnings: string[]): Average {
  const limit = Math.min(MAX_ORDER, Math.floor(values.length / 5));
  for (let cap = Math.min(limit, Math.floor(10 * Math.log10(values.length))); ; cap = Math.min(limit, 2 * cap)) {
    const average = averageDefault(values, cap, false);
    if (sum(average.orderProbabilities.subarray(Math.ceil(0.75 * cap))) < 0.6) return average;
    if (cap === limit) {
      warnings.push(
        `The data ask for more than the ${limit} lags that are allowed, as pure tones and short series do. Close peaks may be merged.`,
      );
      return average;
    }
  }
}

/**
 * The posterior of the autoregression xₜ = Σ aₖ xₜ₋ₖ + εₜ and of its spectrum, in closed form.
 * With no options, the order and the prior are weighed by their evidence.
 */
export function bayesianAr(data: SeriesInput, options: BayesianArOptions = {}): Posterior {
  const { order, prior, ...settings } = readOptions('bayesianAr', options, RULES);
  const source = toSeries('bayesianAr', data, settings.fs);
  requireComplete('bayesianAr', source, 'Take a stretch without gaps.');
  if (prior && !order) throw new RangeError('bayesianAr: a prior needs an order. Give both, or neither.');
  if (!prior && !settings.standardize) {
    throw new RangeError(
      'bayesianAr: the default prior is for standardised data. With standardize: false, give a prior.',
    );
  }
  const needed = order ? order + 2 : 10;
  if (source.values.length < needed) {
    throw new RangeError(`bayesianAr: expected at least ${needed} samples, got ${source.values.length}.`);
  }
  const standardized = standardize('bayesianAr', source.values, 'constant');
  const { values, scale } = settings.standardize ? standardized : { values: source.values, scale: 1 };
  const warnings = [...source.warnings];
  const fit = prior && fitStably(lagRegression([values], order!), explicitPrior(prior, order!));
  const average = fit
    ? weigh([{ fit: () => fit, logPrior: (lags) => (lags === order ? 0 : -Infinity) }], order!)
    : order
      ? averageDefault(values, order, true)
      : averageOverOrders(values, warnings);
  const { coefficients, variance } = drawAverage(average, settings.draws, random(settings.seed));
  return new Posterior({
    series: new Series(copyOf(source.values), source),
    warnings,
    draws: {
      ar: new NDArray(coefficients.data, [coefficients.rows, coefficients.columns]),
      variance: variance.map((value) => value * scale * scale),
    },
    orderProbabilities: average.orderProbabilities,
    closedForm: fit && closedFormOf(fit),
  });
}

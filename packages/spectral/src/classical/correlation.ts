import {
  chiSquareTail,
  is,
  mean,
  normalQuantile,
  readOptions,
  type Result,
  resultOf,
  tabulate,
} from '@bochner/numerics';
import { solveYuleWalker } from '../arma/levinson.js';
import { jointMode } from '../bayesian/closed-form.js';
import { removeTrend } from '../detrend.js';
import type { SeriesInput } from '../series.js';
import { defaultLags, MAX_LAGS, toArSeries } from './autoregression.js';
import { burgPartials } from './burg.js';
import { regress } from './least-squares.js';
import { sampleAutocovariance } from './yule-walker.js';

/** A correlation at each lag. */
export interface Correlation extends Result<'correlation'> {
  title: string;
  /** From lag 0. */
  values: Float64Array;
  /** White noise stays within ± this at 95% of the lags. */
  bound: number;
}

/** The autocorrelation, with the autocovariance behind it. */
export interface Autocorrelation extends Correlation {
  covariance: Float64Array;
  /** The test that the first 1, 2, … lags are all uncorrelated. */
  ljungBox: { statistic: Float64Array; pValue: Float64Array };
}

const MAX_ACF_LAGS = 2 ** 23;

function correlationOf(title: string, values: Float64Array, count: number, warnings: readonly string[]): Correlation {
  return { ...resultOf('correlation', warnings), title, values, bound: normalQuantile(0.975) / Math.sqrt(count) };
}

/** Chernoff's bound spares the work where the probability is too small to hold. */
function tailOf(statistic: number, degrees: number): number {
  const vanishes = statistic > degrees && statistic - degrees * (1 + Math.log(statistic / degrees)) > 1500;
  return vanishes ? 0 : chiSquareTail(statistic, degrees);
}

/** The sample autocorrelation. `lags` defaults to 10 log₁₀ n, and `adjusted` divides by n − lag in place of n. */
export function acf(data: SeriesInput, options: { lags?: number; adjusted?: boolean } = {}): Autocorrelation {
  const settings = readOptions('acf', options, { lags: is.integer(1, MAX_ACF_LAGS), adjusted: is.boolean.or(false) });
  const source = toArSeries('acf', data, undefined, (settings.lags ?? 1) + 1);
  const n = source.values.length;
  const { lags = Math.min(defaultLags(n), n - 1), adjusted } = settings;
  const plain = sampleAutocovariance(source.values, mean(source.values), lags);
  const covariance = adjusted ? plain.map((value, lag) => (value * n) / (n - lag)) : plain;
  let total = 0;
  const statistic = tabulate(
    lags,
    (index) => (total += (n * (n + 2) * (plain[index + 1] / plain[0]) ** 2) / (n - index - 1)),
  );
  const ljungBox = { statistic, pValue: tabulate(lags, (index) => tailOf(statistic[index], index + 1)) };
  return {
    ...correlationOf(
      'Autocorrelation',
      covariance.map((value) => value / covariance[0]),
      n,
      source.warnings,
    ),
    covariance,
    ljungBox,
  };
}

// Least squares fits each order anew.
const MAX_REGRESSIONS = 500;

const PARTIALS = {
  yuleWalker: (x, level, lags) => solveYuleWalker(sampleAutocovariance(x, level, lags)).partials,
  adjusted: (x, level, lags) => solveYuleWalker(sampleAutocovariance(x, level, lags, true)).partials,
  burg: (x, level, lags) => burgPartials(x, level, lags).partials,
  leastSquares(x, level, lags) {
    const centred = removeTrend(x, { level, slope: 0 });
    return tabulate(lags, (k) => jointMode(regress('pacf', centred, k + 1, true).fit).coefficients[k]);
  },
} satisfies Record<string, (x: Float64Array, level: number, lags: number) => Float64Array>;

/** The partial autocorrelation: the last coefficient of the autoregression of each order. The default method is 'yuleWalker'. */
export function pacf(data: SeriesInput, options: { lags?: number; method?: keyof typeof PARTIALS } = {}): Correlation {
  const settings = readOptions('pacf', options, {
    lags: is.integer(1, MAX_LAGS),
    method: is.oneOf(Object.keys(PARTIALS) as (keyof typeof PARTIALS)[]).or('yuleWalker'),
  });
  const source = toArSeries('pacf', data, undefined, 2 * (settings.lags ?? 1) + 2);
  const n = source.values.length;
  const { lags = Math.min(defaultLags(n), (n >> 1) - 1), method } = settings;
  if (method === 'leastSquares' && lags > MAX_REGRESSIONS)
    throw new RangeError(`pacf: the method 'leastSquares' takes at most ${MAX_REGRESSIONS} lags, got ${lags}.`);
  const partials = PARTIALS[method](source.values, mean(source.values), lags);
  if (!partials.every(Number.isFinite))
    throw new RangeError(`pacf: fewer than ${lags} lags predict the series exactly. Ask for fewer.`);
  return correlationOf('Partial autocorrelation', Float64Array.of(1, ...partials), n, source.warnings);
}

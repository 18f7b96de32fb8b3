import { chiSquareTail, is, normalQuantile, readOptions, type Result, resultOf, tabulate } from '@bochner/numerics';
import { solveYuleWalker } from '../arma/levinson.js';
import { centred } from '../arma/model.js';
import { jointMode } from '../bayesian/closed-form.js';
import type { SeriesInput } from '../series.js';
import { defaultLags, toArSeries } from './autoregression.js';
import { burgPartials } from './burg.js';
import { regress } from './least-squares.js';
import { sampleAutocovariance } from './yule-walker.js';

export interface Correlation extends Result<'correlation'> {
  title: string;
  /** From lag 0. */
  values: Float64Array;
  /** White noise stays within ± this at 95% of the lags. */
  bound: number;
}

export interface Autocorrelation extends Correlation {
  covariance: Float64Array;
  /** The test that the first 1, 2, … lags are all uncorrelated. */
  ljungBox: { statistic: Float64Array; pValue: Float64Array };
}

export function correlationOf(
  title: string,
  values: Float64Array,
  count: number,
  warnings: readonly string[],
): Correlation {
  return { ...resultOf('correlation', warnings), title, values, bound: normalQuantile(0.975) / Math.sqrt(count) };
}

/** The sample autocorrelation. `lags` defaults to 10 log₁₀ n, and `adjusted` divides by n − lag in place of n. */
export function acf(data: SeriesInput, options: { lags?: number; adjusted?: boolean } = {}): Autocorrelation {
  const settings = readOptions('acf', options, { lags: is.integer(1), adjusted: is.boolean.or(false) });
  const source = toArSeries('acf', data, undefined, (settings.lags ?? 1) + 1);
  const n = source.values.length;
  const { lags = Math.min(defaultLags(n), n - 1), adjusted } = settings;
  const plain = sampleAutocovariance(centred(source, true).x, lags, false);
  const covariance = adjusted ? plain.map((value, lag) => (value * n) / (n - lag)) : plain;
  let total = 0;
  const statistic = tabulate(
    lags,
    (index) => (total += (n * (n + 2) * (plain[index + 1] / plain[0]) ** 2) / (n - index - 1)),
  );
  const ljungBox = { statistic, pValue: statistic.map((value, index) => chiSquareTail(value, index + 1)) };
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

const PARTIALS = {
  yuleWalker: (x, lags) => solveYuleWalker(sampleAutocovariance(x, lags, false)).partials,
  adjusted: (x, lags) => solveYuleWalker(sampleAutocovariance(x, lags, true)).partials,
  burg: (x, lags) => burgPartials(x, lags).partials,
  leastSquares: (x, lags) => tabulate(lags, (k) => jointMode(regress('pacf', x, k + 1, true).fit).coefficients[k]),
} satisfies Record<string, (x: Float64Array, lags: number) => Float64Array>;

/** The partial autocorrelation: the last coefficient of the autoregression of each order. The default method is 'yuleWalker'. */
export function pacf(data: SeriesInput, options: { lags?: number; method?: keyof typeof PARTIALS } = {}): Correlation {
  const settings = readOptions('pacf', options, {
    lags: is.integer(1, 1e4),
    method: is.oneOf(Object.keys(PARTIALS) as (keyof typeof PARTIALS)[]).or('yuleWalker'),
  });
  const source = toArSeries('pacf', data, undefined, 2 * (settings.lags ?? 1) + 2);
  const n = source.values.length;
  const { lags = Math.min(defaultLags(n), (n >> 1) - 1), method } = settings;
  const partials = PARTIALS[method](centred(source, true).x, lags);
  if (!partials.every(Number.isFinite))
    throw new RangeError(`pacf: fewer than ${lags} lags predict the series exactly. Ask for fewer.`);
  return correlationOf('Partial autocorrelation', Float64Array.of(1, ...partials), n, source.warnings);
}

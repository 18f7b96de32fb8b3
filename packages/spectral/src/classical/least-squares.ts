import {
  addScaled,
  argmax,
  block,
  dot,
  identity,
  is,
  readOptions,
  type Result,
  resultOf,
  rowOf,
  sum,
  tabulate,
  transpose,
} from '@bochner/numerics';
import { autoregress } from '../arma/levinson.js';
import { ArmaModel, fittedAr } from '../arma/model.js';
import { jointMode } from '../bayesian/closed-form.js';
import { type ConjugateFit, fitByGram, fitStably, noisePosterior, unwhiten } from '../bayesian/conjugate.js';
import { lagRegression } from '../bayesian/lags.js';
import { fitTrend, removeTrend } from '../detrend.js';
import type { Series, SeriesInput } from '../series.js';
import { AR_RULES, defaultLags, toArSeries } from './autoregression.js';

/** The samples less their mean, unless `demean` is false. */
function centred({ values }: Series, demean: boolean): { x: Float64Array; mean: number } {
  const trend = fitTrend(values, demean ? 'constant' : 'none');
  return { x: removeTrend(values, trend), mean: trend.level };
}

/** The regression on `order` lags, and the mean of each column if there is an intercept. */
export function regress(
  caller: string,
  x: Float64Array,
  order: number,
  intercept: boolean,
): { fit: ConjugateFit; means: Float64Array } {
  const regression = lagRegression([x], order);
  const { gram, rows } = regression;
  const flat = { precision: new Float64Array(order), alpha: 0, beta: 0 };
  const total = sum(x);
  const means = tabulate(order + 1, (column) => {
    const lag = (column + 1) % (order + 1);
    return intercept ? (total - sum(x.subarray(0, order - lag)) - sum(x.subarray(x.length - lag))) / rows : 0;
  });
  means.forEach((mean, row) => addScaled(rowOf(gram, row), -rows * mean, means));
  const fit = intercept ? fitByGram(regression, flat) : fitStably(regression, flat);
  if (fit && means.every((_, k) => fit.factor.data[k * (order + 2)] ** 2 > (intercept ? 1e-13 : 1e-26) * gram.data[0]))
    return { fit, means };
  throw new RangeError(
    `${caller}: ${order} lags or fewer predict the series exactly. Lower the order, or use bayesianAr.`,
  );
}

/** Akaike's, Schwarz's and Hannan and Quinn's information criterion. Lower is better. */
export interface Criteria<T> {
  aic: T;
  bic: T;
  hqic: T;
}

function logLikelihoods(fit: ConjugateFit): Float64Array {
  return noisePosterior(fit).rates.map((half) => (-fit.rows / 2) * (Math.log((4 * Math.PI * half) / fit.rows) + 1));
}

function withPenalties<T>(rows: number, criterion: (penalty: number) => T): Criteria<T> {
  return { aic: criterion(2), bic: criterion(Math.log(rows)), hqic: criterion(2 * Math.log(Math.log(rows))) };
}

/** An autoregression with what the regression behind it gives. */
export class LeastSquaresFit extends ArmaModel implements Criteria<number> {
  /** The constant c in xₜ = c + Σ aₖ xₜ₋ₖ + εₜ. */
  declare readonly intercept: number;
  /** Of the intercept, if there is one, and then of the coefficients. */
  declare readonly standardErrors: Float64Array;
  /** The maximum, given the first `order` samples. */
  declare readonly conditionalLogLikelihood: number;
  declare readonly aic: number;
  declare readonly bic: number;
  declare readonly hqic: number;
  /** The last `order` samples. */
  declare readonly recent: Float64Array;

  /** The expected next `steps` samples. For intervals, see `Posterior.forecast`. */
  forecast(options: { steps: number }): Float64Array {
    const { intercept, coefficients, recent } = this;
    const order = recent.length;
    const path = new Float64Array(
      order + readOptions('forecast', options, { steps: is.integer(1, 1e7).needed() }).steps,
    );
    path.fill(intercept).set(recent);
    autoregress(path, coefficients, order);
    if (!Number.isFinite(path.at(-1)))
      throw new RangeError('forecast: the model is not stationary, and its forecast overflows. Take fewer steps.');
    return path.slice(order);
  }
}

const INTERCEPT = is.boolean.or(true);

/** An autoregression by ordinary least squares, as statsmodels' `AutoReg`. It has an intercept by default. */
export function leastSquaresAr(
  data: SeriesInput,
  options: { order: number; intercept?: boolean; fs?: number },
): LeastSquaresFit {
  const settings = readOptions('leastSquaresAr', options, {
    order: is.integer(1, 2000).needed(),
    fs: AR_RULES.fs,
    intercept: INTERCEPT,
  });
  const { order } = settings;
  const source = toArSeries('leastSquaresAr', data, settings.fs, 2 * order + 2);
  const { x, mean: shift } = centred(source, settings.intercept);
  const { fit, means } = regress('leastSquaresAr', x, order, settings.intercept);
  const { coefficients } = jointMode(fit);
  const variance = (2 * noisePosterior(fit).rates[order]) / fit.rows;
  const lagMeans = means.slice(0, order).map((mean) => mean + shift);
  const intercept = means[order] + shift - dot(coefficients, lagMeans);

  const inverse = unwhiten(fit, identity(order));
  const columns = transpose(inverse, block(order, order));
  const shares = Array.from(coefficients, (_, k) => dot(rowOf(columns, k), rowOf(columns, k)));
  const whitenedMeans = tabulate(order, (k) => dot(rowOf(inverse, k), lagMeans));
  if (settings.intercept) shares.unshift(1 / fit.rows + dot(whitenedMeans, whitenedMeans));
  const logLikelihood = logLikelihoods(fit)[order];
  const mean = intercept && intercept / (1 - sum(coefficients));
  const fields = {
    ...fittedAr(source, 'Least squares', { coefficients, variance, mean }),
    intercept,
    standardErrors: Float64Array.from(shares, (share) => Math.sqrt(share * variance)),
    conditionalLogLikelihood: logLikelihood,
    ...withPenalties(fit.rows, (penalty) => penalty * (shares.length + 1) - 2 * logLikelihood),
    recent: source.values.slice(-order),
  };
  return new LeastSquaresFit(fields);
}

/** Each criterion at orders 0 to `maxOrder`, and the order at which it is least. */
export interface OrderSelection extends Result<'orderSelection'>, Criteria<Float64Array> {
  best: Criteria<number>;
}

/** Compares least-squares fits of every order on the same rows, as statsmodels' `ar_select_order`. */
export function selectOrder(
  data: SeriesInput,
  options: { maxOrder?: number; intercept?: boolean } = {},
): OrderSelection {
  const settings = readOptions('selectOrder', options, { maxOrder: is.integer(1, 2000), intercept: INTERCEPT });
  const source = toArSeries('selectOrder', data, undefined, 2 * (settings.maxOrder ?? 2) + 2);
  const { maxOrder = Math.min(defaultLags(source.values.length), Math.floor(source.values.length / 3)), intercept } =
    settings;
  const { fit } = regress('selectOrder', centred(source, intercept).x, maxOrder, intercept);
  const curve = (penalty: number): Float64Array =>
    logLikelihoods(fit).map((value, order) => penalty * (order + 1) - 2 * value);
  const best = withPenalties(fit.rows, (penalty) => argmax(curve(penalty).map((value) => -value)));
  return { ...resultOf('orderSelection', source.warnings), ...withPenalties(fit.rows, curve), best };
}

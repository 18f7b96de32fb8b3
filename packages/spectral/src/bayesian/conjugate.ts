// Linear regression under a normal-inverse-gamma prior. One triangular factor holds the posterior of every order.
import {
  block,
  type Block,
  checkpoint,
  cholesky,
  type Random,
  rowOf,
  solveTriangular,
  subBlock,
} from '@bochner/numerics';
import type { LagRegression } from './lags.js';

/** aₖ | σ² ~ N(meanₖ, σ²/precisionₖ) and σ² ~ IG(alpha, beta). With alpha = beta = 0 the prior of σ² is 1/σ². */
export interface ConjugatePrior {
  precision: Float64Array;
  mean?: Float64Array;
  alpha: number;
  beta: number;
}

export interface ConjugateFit {
  prior: ConjugatePrior;
  rows: number;
  /** The lower Cholesky factor of [X y]ᵀ[X y] with the prior added as extra rows. */
  factor: Block;
}

/** Fits through the Gram matrix, or gives nothing if rounding has made that indefinite. */
export function fitByGram(
  { gram, rows }: Pick<LagRegression, 'gram' | 'rows'>,
  prior: ConjugatePrior,
): ConjugateFit | undefined {
  return fitInPlace(block(gram.rows, gram.rows, gram.data.slice(0, gram.rows ** 2)), rows, prior);
}

/** The same, where the Gram matrix is given up to become the factor. */
export function fitInPlace(factor: Block, rows: number, prior: ConjugatePrior): ConjugateFit | undefined {
  const { data, rows: size } = factor;
  const last = (size - 1) * size;
  for (let k = 0; k < size - 1; k++) {
    const precision = prior.precision[k];
    data[k * size + k] += precision;
    if (!prior.mean) continue;
    data[last + k] += precision * prior.mean[k];
    data[last + size - 1] += precision * prior.mean[k] * prior.mean[k];
  }
  return cholesky(factor) ? { prior, rows, factor } : undefined;
}

function rotateIn({ data, rows: size }: Block, row: Float64Array): void {
  for (let k = 0; k < size; k++) {
    if (row[k] === 0) continue;
    const length = Math.hypot(data[k * size + k], row[k]);
    const [cosine, sine] = [data[k * size + k] / length, row[k] / length];
    for (let j = k; j < size; j++) {
      const kept = data[j * size + k];
      data[j * size + k] = cosine * kept + sine * row[j];
      row[j] = cosine * row[j] - sine * kept;
    }
  }
}

/** Fits by Givens rotations of the rows themselves: O(T · order²), but it loses half as many digits. */
function fitByRows({ stretches, order, rows }: LagRegression, prior: ConjugatePrior): ConjugateFit {
  const factor = block(order + 1, order + 1);
  const row = new Float64Array(order + 1);
  for (let k = 0; k < order; k++) {
    row.fill(0)[k] = Math.sqrt(prior.precision[k]);
    row[order] = row[k] * (prior.mean?.[k] ?? 0);
    rotateIn(factor, row);
  }
  for (const x of stretches) {
    for (let t = order; t < x.length; t++) {
      checkpoint();
      for (let k = 0; k < order; k++) row[k] = x[t - 1 - k];
      row[order] = x[t];
      rotateIn(factor, row);
    }
  }
  return { prior, rows, factor };
}

const MAX_CANCELLATION = 1e6;

/** Fits to nearly full precision, however ill-conditioned the regression is. */
export function fitStably(regression: LagRegression, prior: ConjugatePrior): ConjugateFit {
  const fit = fitByGram(regression, prior);
  const { data, rows: size } = regression.gram;
  for (let k = 0; k < size; k++) {
    if (!fit || data[k * size + k] > MAX_CANCELLATION * fit.factor.data[k * size + k] ** 2)
      return fitByRows(regression, prior);
  }
  return fit!;
}

/** The posterior of σ² at each order is IG(shape, rates[order]). */
export function noisePosterior({ prior, rows, factor }: ConjugateFit): { shape: number; rates: Float64Array } {
  const targets = (factor.rows - 1) * factor.stride;
  const rates = new Float64Array(factor.rows);
  for (let order = factor.rows - 1, rate = prior.beta; order >= 0; order--)
    rates[order] = rate += factor.data[targets + order] ** 2 / 2;
  return { shape: prior.alpha + rows / 2, rates };
}

/** The log marginal likelihood of each order, less terms in alpha, beta and the rows alone. Orders below the full one need a prior mean of zero. */
export function logEvidences(fit: ConjugateFit): Float64Array {
  const { prior, factor } = fit;
  const { shape, rates } = noisePosterior(fit);
  for (let order = 0, terms = 0; order < rates.length; order++) {
    const k = order - 1;
    if (order > 0) terms += Math.log(Math.sqrt(prior.precision[k]) / factor.data[k * factor.stride + k]);
    rates[order] = terms - shape * Math.log(rates[order]);
  }
  return rates;
}

/** Turns rows of whitened coefficients into coefficients, in place. Trailing zeros stay zeros. */
export function unwhiten({ factor }: ConjugateFit, whitened: Block): Block {
  return solveTriangular(subBlock(factor, 0, 0, whitened.columns, whitened.columns), whitened, { side: 'right' });
}

/** Coefficients, one draw a row, and the noise variance of each draw. */
export interface ArDraws {
  coefficients: Block;
  variance: Float64Array;
}

/** Fills `into`, which starts as zeros, with one posterior draw at each of the given orders. */
export function drawConjugate(fit: ConjugateFit, orders: readonly number[], source: Random, into: ArDraws): void {
  const { shape, rates } = noisePosterior(fit);
  const targets = rowOf(fit.factor, fit.factor.rows - 1);
  const { data, stride } = into.coefficients;
  for (let draw = 0; draw < orders.length; draw++) {
    const order = orders[draw];
    const deviation = Math.sqrt((into.variance[draw] = rates[order] / source.gamma(shape)));
    for (let k = 0; k < order; k++) data[draw * stride + k] = targets[k] + deviation * source.normal();
  }
  unwhiten(fit, subBlock(into.coefficients, 0, 0, orders.length, fit.factor.rows - 1));
}

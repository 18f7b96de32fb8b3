import { block, identity, logGamma, multiplyByTranspose, NDArray, rowOf } from '@bochner/numerics';
import { type ConjugateFit, logEvidences, noisePosterior, unwhiten } from './conjugate.js';

/** The posterior a | σ² ~ N(mean, σ² · covariance), σ² ~ IG(alpha, beta), for the data as fitted (standardised or not). */
export interface ClosedForm {
  mean: Float64Array;
  covariance: NDArray;
  alpha: number;
  beta: number;
  logEvidence: number;
  /** The joint mode of the coefficients and σ². */
  map: { coefficients: Float64Array; variance: number };
}

export function jointMode(fit: ConjugateFit): ClosedForm['map'] {
  const order = fit.factor.rows - 1;
  const { shape, rates } = noisePosterior(fit);
  const coefficients = unwhiten(fit, block(1, order, rowOf(fit.factor, order).slice(0, order))).data;
  return { coefficients, variance: rates[order] / (shape + 1 + order / 2) };
}

export function closedFormOf(fit: ConjugateFit): ClosedForm {
  const order = fit.factor.rows - 1;
  const { shape, rates } = noisePosterior(fit);
  const { alpha, beta } = fit.prior;
  const constant = alpha * Math.log(beta) - logGamma(alpha) + logGamma(shape) - (fit.rows / 2) * Math.log(2 * Math.PI);
  const covariance = multiplyByTranspose(unwhiten(fit, identity(order)), { transposeA: true });
  const map = jointMode(fit);
  return {
    mean: map.coefficients,
    covariance: new NDArray(covariance.data, [order, order]),
    alpha: shape,
    beta: rates[order],
    logEvidence: constant + logEvidences(fit)[order],
    map,
  };
}

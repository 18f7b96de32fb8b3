import { is, readOptions, tabulate } from '@bochner/numerics';
import type { ConjugatePrior } from './conjugate.js';

/** a | σ² ~ N(mean, σ²/lambda · I) and σ² ~ InverseGamma(alpha, beta). */
export interface ArPrior {
  /** The precision of the coefficients, relative to that of the noise. */
  lambda: number;
  /** The shape of the noise variance's prior. */
  alpha: number;
  /** Its scale. */
  beta: number;
  /** One number for all lags, or one for each. Default 0. */
  mean?: number | readonly number[];
}

export const isMagnitude = is.numberThat(
  'a positive number from 1e-100 to 1e100',
  (value) => value >= 1e-100 && value <= 1e100,
);
const isCoefficient = is.numberThat('a number within ±1e30', (value) => Math.abs(value) <= 1e30);

const DECAYS = [0.5, 0.7, 0.85, 1];
const LAMBDAS = Array.from({ length: 21 }, (_, step) => 10 ** (step / 2 - 8));

/** The priors that the default averages over: lag k has variance σ² decay^(k−1)/λ, and σ² the prior 1/σ². */
export function defaultPriors(order: number): ConjugatePrior[] {
  return DECAYS.flatMap((decay) =>
    LAMBDAS.map((lambda) => ({
      precision: tabulate(order, (k) => Math.min(1e100, lambda / decay ** k)),
      alpha: 0,
      beta: 0,
    })),
  );
}

export function explicitPrior(prior: ArPrior, order: number): ConjugatePrior {
  const { lambda, alpha, beta, mean } = readOptions('bayesianAr: prior', prior, {
    lambda: isMagnitude.needed(),
    alpha: isMagnitude.needed(),
    beta: isMagnitude.needed(),
    mean: is.either(isCoefficient, is.listOf(isCoefficient)).or(0),
  });
  if (typeof mean !== 'number' && mean.length !== order) {
    throw new RangeError(
      `bayesianAr: prior.mean must have one value for each of the ${order} lags, got ${mean.length}.`,
    );
  }
  return {
    precision: new Float64Array(order).fill(lambda),
    mean: tabulate(order, (k) => (typeof mean === 'number' ? mean : mean[k])),
    alpha,
    beta,
  };
}

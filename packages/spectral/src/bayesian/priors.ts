import { is, readOptions, tabulate } from '@bochner/numerics';
import type { ConjugatePrior } from './conjugate.js';

/** a | σ² ~ N(mean, σ²/lambda · I) and σ² ~ InverseGamma(alpha, beta). */
export interface ArPrior {
  lambda: number;
  alpha: number;
  beta: number;
  /** One number for all lags, or one for each. Default 0. */
  mean?: number | readonly number[];
}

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
    lambda: is.positive.needed(),
    alpha: is.positive.needed(),
    beta: is.positive.needed(),
    mean: is.either(is.number, is.listOf(is.number)).or(0),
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

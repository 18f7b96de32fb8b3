// Autoregressions on the conditional likelihood. It needs only a triangular factor, so a gradient costs O(order²) at any length.
import { type Differentiable, type Random, tabulate, type Target, TriangularMap } from '@bochner/numerics';
import { extend, fromPartials, toPartials } from '../arma/levinson.js';
import { jointMode } from '../bayesian/closed-form.js';
import { type ConjugateFit, fitStably } from '../bayesian/conjugate.js';
import { Completion } from '../gaps/completion.js';
import { hasGaps } from '../series.js';
import { logUniformPartial, type SampledModel } from './model.js';

/** a ~ N(0, coefficientStd² I) and σ² ~ HalfNormal(varianceScale). Both default to 1. */
export interface NutsPrior {
  coefficientStd?: number;
  varianceScale?: number;
}

export interface ArSettings {
  stretches: Float64Array[];
  order: number;
  /** Left out for the stationary model: uniform partial autocorrelations, and the prior 1/σ². */
  prior?: Required<NutsPrior>;
}

const SETTLING_SWEEPS = 20;

/** The log likelihood in the coefficients and log σ², which come last in `position` and `gradient`. */
class Likelihood {
  readonly #map: TriangularMap;
  readonly #rows: number;

  constructor({ factor, rows }: ConjugateFit) {
    this.#map = new TriangularMap(factor);
    this.#rows = rows;
  }

  replace({ factor }: ConjugateFit): void {
    this.#map.replace(factor);
  }

  evaluate(coefficients: Float64Array, logVariance: number, variance: number, gradient: Float64Array): number {
    const { input, product, transposedProduct } = this.#map;
    const order = input.length - 1;
    const precision = 1 / variance;
    for (let i = 0; i < order; i++) input[i] = -coefficients[i];
    input[order] = 1;
    this.#map.applyTransposed();
    let squares = 0;
    for (let i = 0; i <= order; i++) squares += (input[i] = transposedProduct[i]) * transposedProduct[i];
    this.#map.apply();
    for (let i = 0; i < order; i++) gradient[i] = precision * product[i];
    gradient[order] = (precision * squares - this.#rows) / 2;
    return -(precision * squares + this.#rows * logVariance) / 2;
  }
}

function withNormalPrior(
  likelihood: Likelihood,
  order: number,
  { coefficientStd, varianceScale }: Required<NutsPrior>,
): Differentiable {
  const precision = 1 / coefficientStd ** 2;
  return (position, gradient) => {
    const variance = Math.exp(position[order]);
    let value = likelihood.evaluate(position, position[order], variance, gradient);
    for (let k = 0; k < order; k++) {
      value -= 0.5 * precision * position[k] * position[k];
      gradient[k] -= precision * position[k];
    }
    const scaled = variance / varianceScale;
    gradient[order] += 1 - scaled * scaled;
    return value + position[order] - (scaled * scaled) / 2;
  };
}

function withStationaryPrior(likelihood: Likelihood, order: number): Differentiable {
  // Row k holds the coefficients of order k, which the chain rule needs on its way back.
  const stages = Array.from({ length: order + 1 }, () => new Float64Array(order));
  return (position, gradient) => {
    for (let k = 0; k < order; k++) {
      stages[k + 1].set(stages[k]);
      extend(stages[k + 1], k, Math.tanh(position[k]));
    }
    let value = likelihood.evaluate(stages[order], position[order], Math.exp(position[order]), gradient);
    for (let k = order - 1; k >= 0; k--) {
      const partial = stages[k + 1][k];
      let slope = gradient[k];
      for (let j = 0; j < k; j++) slope -= gradient[j] * stages[k][k - 1 - j];
      extend(gradient, k, partial);
      gradient[k] = slope * (1 - partial * partial) - 2 * partial;
      value += logUniformPartial(partial);
    }
    return value;
  };
}

function coefficientsAt({ order, prior }: ArSettings, position: Float64Array): Float64Array {
  return prior ? position.subarray(0, order) : fromPartials(position.subarray(0, order).map(Math.tanh));
}

/** Shrinks the poles until they are inside the unit circle. */
function stationaryStart(coefficients: Float64Array): Float64Array {
  for (let shrink = 0; ; shrink = 2 * shrink + 1e-4) {
    const partials = toPartials(coefficients.map((value, k) => value * (1 - Math.min(1, shrink)) ** (k + 1)));
    if (partials) return partials.map(Math.atanh);
  }
}

function target(settings: ArSettings, source: Random): Target {
  const { stretches, order, prior } = settings;
  const completion = new Completion(stretches, source);
  // Without `ridge` there is only enough of one to keep the factor defined.
  function fit(ridge = 0): ConjugateFit {
    const regression = completion.regression(order);
    return fitStably(regression, {
      precision: tabulate(order, () => ridge + 1e-17 * regression.gram.data[0]),
      alpha: 0,
      beta: 0,
    });
  }
  const roughMode = (): ReturnType<typeof jointMode> =>
    jointMode(fit(jointMode(fit()).variance / (prior?.coefficientStd ?? 1) ** 2));
  let mode = roughMode();
  for (let sweep = 0; completion.missingShare > 0 && sweep < SETTLING_SWEEPS; sweep++) {
    completion.redraw(mode.coefficients, mode.variance, source);
    mode = roughMode();
  }
  const likelihood = new Likelihood(fit());
  function update(position: Float64Array, random: Random): void {
    completion.redraw(coefficientsAt(settings, position), Math.exp(position[order]), random);
    likelihood.replace(fit());
  }
  return {
    logDensity: prior ? withNormalPrior(likelihood, order, prior) : withStationaryPrior(likelihood, order),
    initial: Float64Array.of(
      ...(prior ? mode.coefficients : stationaryStart(mode.coefficients)),
      Math.log(mode.variance),
    ),
    update: completion.missingShare > 0 ? update : undefined,
  };
}

export const ar: SampledModel<ArSettings> = {
  size: ({ order }) => order + 1,
  target,
  parameters(settings, position, _, into) {
    into.set(coefficientsAt(settings, position));
    into[settings.order] = Math.exp(position[settings.order]);
  },
  nanosecondsPerGradient: ({ order, stretches }) =>
    600 + order * order + stretches.reduce((total, values) => total + (hasGaps(values) ? order * values.length : 0), 0),
};

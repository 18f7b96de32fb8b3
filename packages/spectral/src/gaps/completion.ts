import type { Random } from '@bochner/numerics';
import { type LagRegression, lagRegression } from '../bayesian/lags.js';
import { meanSquare } from '../detrend.js';
import { GapSampler } from './gap-sampler.js';

/** Several stretches with their gaps filled, as a Gibbs sampler holds them. The gaps start as white noise. */
export class Completion {
  readonly missingShare: number;
  readonly #samplers: GapSampler[];

  constructor(stretches: readonly Float64Array[], source: Random) {
    const spreads = stretches.map((values) => meanSquare(values));
    this.#samplers = stretches.map((values, index) => new GapSampler(values, spreads[index]));
    this.#samplers.forEach((sampler, index) => sampler.draw(new Float64Array(0), spreads[index], source));
    this.missingShare =
      this.#samplers.reduce((total, { missing }) => total + missing.length, 0) /
      stretches.reduce((total, { length }) => total + length, 0);
  }

  redraw(coefficients: Float64Array, variance: number, source: Random): void {
    for (const sampler of this.#samplers) sampler.draw(coefficients, variance, source);
  }

  regression(order: number): LagRegression {
    return lagRegression(
      this.#samplers.map(({ completed }) => completed),
      order,
    );
  }
}

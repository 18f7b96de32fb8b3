import { is, readOptions, SAMPLER_RULES, type SamplerOptions, withProgress } from '@bochner/numerics';
import { findMode } from '../mcmc/arma.js';
import { sampleModel } from '../mcmc/sample.js';
import { type Posterior, posteriorOf } from '../posterior/posterior.js';
import type { SeriesInput } from '../series.js';
import { OBSERVATION_RULES, type ObservationOptions, observe, requireSamples } from './observations.js';

/** The options of `bayesianArma`. */
export interface BayesianArmaOptions extends ObservationOptions, SamplerOptions {
  /** The AR and the MA order. Default: the pair, each up to 3, with the best BIC. */
  order?: readonly [number, number];
}

const DEFAULT_MAX_ORDER = 3;
const MAX_ORDER = 20;

const RULES = {
  ...OBSERVATION_RULES,
  ...SAMPLER_RULES,
  warmup: is.integer(0, 1e6).or(300),
  order: is.satisfying<readonly [number, number]>(
    `a pair [ar, ma] of whole numbers up to ${MAX_ORDER}, not both 0`,
    (pair) =>
      Array.isArray(pair) &&
      pair.length === 2 &&
      is.listOf(is.integer(0, MAX_ORDER)).accepts(pair) &&
      pair[0] + pair[1] > 0,
  ),
};

type Mode = ReturnType<typeof findMode>;

/** The mode at each pair of orders. Each search starts from the two smaller models, as ARMA posteriors have several modes. */
function modesUpTo(stretches: Float64Array[], [maxAr, maxMa]: readonly [number, number]): Mode[] {
  const modes: Mode[] = [];
  withProgress('Finding the mode', (report) => {
    for (let order = 0; order <= maxAr; order++) {
      for (let maOrder = 0; maOrder <= maxMa; maOrder++) {
        report(modes.length / ((maxAr + 1) * (maxMa + 1)));
        const fewerAr = order > 0 ? [modes[modes.length - maxMa - 1].initial] : [];
        const starts = [
          ...fewerAr.map((start) => Float64Array.of(...start.subarray(0, order - 1), 0, ...start.subarray(order - 1))),
          ...(maOrder > 0 ? [Float64Array.of(...modes[modes.length - 1].initial, 0)] : []),
        ];
        modes.push(findMode(stretches, order, starts.length > 0 ? starts : [new Float64Array(0)]));
      }
    }
  });
  return modes.slice(1);
}

/**
 * The posterior of xₜ = Σ arₖ xₜ₋ₖ + εₜ + Σ maₖ εₜ₋ₖ on the exact likelihood, by NUTS. Every draw is stationary and
 * invertible. The series may have gaps. The default warm-up is 300, since the chains start at the mode.
 */
export function bayesianArma(data: SeriesInput | readonly SeriesInput[], options: BayesianArmaOptions = {}): Posterior {
  const { order, fs, detrend, ...sampler } = readOptions('bayesianArma', options, RULES);
  const observations = observe('bayesianArma', data, { fs, detrend });
  const largest = order ?? [DEFAULT_MAX_ORDER, DEFAULT_MAX_ORDER];
  requireSamples('bayesianArma', observations, largest[0] + largest[1] + 4);
  const modes = modesUpTo(observations.stretches, largest);
  const score = ({ value, initial }: Mode): number =>
    value - (initial.length * Math.log(observations.samples.used)) / 2;
  const settings = order
    ? modes[modes.length - 1]
    : modes.reduce((best, mode) => (score(mode) > score(best) ? mode : best));
  const method = `ARMA(${settings.order}, ${settings.initial.length - settings.order})`;
  return posteriorOf(observations, {
    method,
    ...sampleModel({ model: 'arma', settings }, sampler, observations.scale),
  });
}

import { extent, is, NDArray, random, readOptions, SAMPLER_RULES, type SamplerOptions } from '@bochner/numerics';
import type { NutsPrior } from '../mcmc/ar.js';
import { sampleModel } from '../mcmc/sample.js';
import { type Posterior, posteriorOf } from '../posterior/posterior.js';
import { hasGaps, type SeriesInput } from '../series.js';
import { closedFormOf } from './closed-form.js';
import { fitStably } from './conjugate.js';
import { defaultFamily, fixedOrderFamily, singleModelFamily } from './families.js';
import { drawFamily, type FamilyDraws } from './gibbs.js';
import { searchGrid } from './grid-search.js';
import { lagRegression } from './lags.js';
import {
  OBSERVATION_RULES,
  type ObservationOptions,
  type Observations,
  observe,
  requireSamples,
} from './observations.js';
import { type ArPrior, explicitPrior, isMagnitude } from './priors.js';

/** The options of `bayesianAr`. */
export interface BayesianArOptions extends ObservationOptions, SamplerOptions {
  /** The number of lags. Default: all orders, weighed by their evidence; for NUTS, the lowest of the likely ones. */
  order?: number;
  /** Default 'closedForm'. `chains`, `warmup` and `targetAcceptance` are for 'nuts' alone. */
  method?: 'closedForm' | 'nuts';
  /**
   * In closed form: an `ArPrior` or 'gridSearch', both with an `order`. The default needs no tuning, and is weighed
   * by the evidence. For NUTS: a `NutsPrior`.
   */
  prior?: ArPrior | NutsPrior | 'gridSearch';
  /** Keeps every draw stationary, by uniform partial autocorrelations. It runs NUTS and takes no prior. Default false. */
  stationary?: boolean;
  /** Whether `prior` is meant for data of mean 0 and variance 1. Default true. Results are in the data's units either way. */
  standardize?: boolean;
}

const RULES = {
  ...OBSERVATION_RULES,
  ...SAMPLER_RULES,
  order: is.integer(1, 2000),
  method: is.oneOf(['closedForm', 'nuts']),
  prior: is.any<BayesianArOptions['prior']>("an object or 'gridSearch'"),
  stationary: is.boolean.or(false),
  standardize: is.boolean.or(true),
};

type Settings = ReturnType<typeof readOptions<typeof RULES>>;

function resolutionWarnings({ coefficients: { columns }, piledUp, unresolved }: FamilyDraws, fs: number): string[] {
  if (unresolved) {
    const periods = unresolved.map((cycles) => Number((1 / (cycles * fs)).toPrecision(3))).join(' and ');
    return [
      `The periodogram has lines at the periods ${periods}, which the ${columns} lags that are allowed may merge into one peak. To part slow cycles, resample to a lower rate first.`,
    ];
  }
  const capped = `The data ask for more than the ${columns} lags that are allowed, as pure tones and short series do. Close peaks may be merged.`;
  return piledUp ? [capped] : [];
}

function inClosedForm(observations: Observations, { order, prior, draws: count, seed }: Settings): Posterior {
  const { stretches, scale } = observations;
  const gridSearch = prior === 'gridSearch' ? searchGrid(stretches, order!) : undefined;
  const conjugate = prior === undefined ? undefined : explicitPrior(gridSearch?.best ?? (prior as ArPrior), order!);
  const family = conjugate
    ? singleModelFamily(order!, conjugate)
    : order
      ? fixedOrderFamily(order)
      : defaultFamily(observations);
  const drawn = drawFamily(stretches, family, count, random(seed));
  const { coefficients, variance, orderProbabilities } = drawn;
  return posteriorOf(observations, {
    method: 'Posterior',
    draws: {
      ar: new NDArray(coefficients.data, [coefficients.rows, coefficients.columns]),
      variance: variance.map((value) => value * scale * scale),
    },
    orderProbabilities,
    closedForm:
      conjugate && !stretches.some(hasGaps)
        ? closedFormOf(fitStably(lagRegression(stretches, order!), conjugate))
        : undefined,
    gridSearch,
    warnings: order ? [] : resolutionWarnings(drawn, observations.sources[0].series.fs),
  });
}

function likelyOrder(observations: Observations, seed: number): number {
  const { orderProbabilities } = drawFamily(observations.stretches, defaultFamily(observations), 1, random(seed));
  return Math.max(
    1,
    orderProbabilities.findIndex((probability) => probability >= extent(orderProbabilities)[1] / 2),
  );
}

function byNuts(observations: Observations, settings: Settings): Posterior {
  const { stationary, draws, chains, warmup, targetAcceptance, seed } = settings;
  const { order = likelyOrder(observations, seed) } = settings;
  const rules = { coefficientStd: isMagnitude.or(1), varianceScale: isMagnitude.or(1) };
  const prior = stationary
    ? undefined
    : readOptions("bayesianAr: the prior of the method 'nuts'", settings.prior ?? {}, rules);
  const choice = { model: 'ar' as const, settings: { stretches: observations.stretches, order, prior } };
  const method = `${stationary ? 'Stationary ' : ''}AR(${order}) by NUTS`;
  return posteriorOf(observations, {
    method,
    ...sampleModel(choice, { draws, chains, warmup, targetAcceptance, seed }, observations.scale),
  });
}

function conflictIn(
  { order, method, prior, stationary, standardize }: Settings,
  options: BayesianArOptions,
): string | false {
  const isSampled = stationary || method === 'nuts';
  return (
    (stationary &&
      (prior !== undefined || method === 'closedForm') &&
      'the stationary model has a prior of its own and no closed form. Leave prior and method out.') ||
    (!isSampled && prior !== undefined && !order && 'a prior needs an order. Give both, or neither.') ||
    (!isSampled &&
      (options.chains ?? options.warmup ?? options.targetAcceptance) !== undefined &&
      "chains, warmup and targetAcceptance need method: 'nuts'.") ||
    (!standardize &&
      !(prior && order) &&
      'the default prior is for standardised data. With standardize: false, give a prior and an order.')
  );
}

/**
 * The posterior of the autoregression xₜ = Σ aₖ xₜ₋ₖ + εₜ and of its spectrum, from one series or from several of one
 * process. With no options it is in closed form, and the order and the prior are weighed by their evidence.
 * Missing samples are drawn along with the model.
 */
export function bayesianAr(data: SeriesInput | readonly SeriesInput[], options: BayesianArOptions = {}): Posterior {
  const settings = readOptions('bayesianAr', options, RULES);
  const conflict = conflictIn(settings, options);
  if (conflict) throw new RangeError(`bayesianAr: ${conflict}`);
  const observations = observe('bayesianAr', data, settings, settings.standardize);
  const isSampled = settings.stationary || settings.method === 'nuts';
  requireSamples('bayesianAr', observations, settings.order ? settings.order * (isSampled ? 2 : 1) + 2 : 10);
  return (isSampled ? byNuts : inClosedForm)(observations, settings);
}

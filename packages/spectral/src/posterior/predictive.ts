// The posterior in the time domain: each draw completes the series, and may carry it on.
import {
  block,
  extent,
  is,
  random,
  readOptions,
  requireMemory,
  spreadOver,
  type Result,
  resultOf,
  rowQuantiles,
  withProgress,
} from '@bochner/numerics';
import { armaAutocovariance, autoregress, fromPartials, solveYuleWalker, toPartials } from '../arma/levinson.js';
import type { SeriesSource } from '../bayesian/observations.js';
import { meanSquare, removeTrend, timesPresent } from '../detrend.js';
import { GapSampler } from '../gaps/gap-sampler.js';
import type { Series } from '../series.js';
import type { ArmaDraws } from './filters.js';
import { coefficientsOf, type Fitted } from './fitted.js';
import { stationaryDraws } from './parameters.js';

/** The options of `forecast` and `fillGaps`. */
export interface SeriesPredictionOptions {
  /** The probability within each interval. Default 0.95. */
  level?: number;
  /** Which series, from 0, if several were fitted. */
  series?: number;
  /** How many paths to simulate. Default 1,000, or 400 for gaps. */
  draws?: number;
  /** Default 0. */
  seed?: number;
}

/** Medians with intervals at `time`. A forecast's include the uncertainty of the mean or the line that was removed. */
export interface SeriesPrediction extends Result<'prediction'> {
  title: string;
  observed: Series;
  time: Float64Array;
  values: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
  level: number;
}

const LONGEST_AUTOREGRESSION = 200;
const FEW_STATIONARY = 0.05;
const EXPLODED = 5;
const FAR_OUT = 1e300;

export function sourceRules({ sources }: Fitted): { series: ReturnType<typeof is.number.or>; seed: typeof is.seed } {
  return { series: is.integer(0, sources.length - 1).or(0), seed: is.seed };
}

/** One draw as an autoregression. For ARMA that is its best linear predictor from a long past. */
export function autoregressionOf(draws: ArmaDraws, draw: number): { coefficients: Float64Array; variance: number } {
  const [ar, variance] = [coefficientsOf(draws, 'ar', draw), draws.variance[draw]];
  if (!draws.ma) return { coefficients: ar, variance };
  const long = solveYuleWalker(
    armaAutocovariance(toPartials(ar)!, coefficientsOf(draws, 'ma', draw), LONGEST_AUTOREGRESSION),
  );
  const partials = long.partials.subarray(0, long.partials.findLastIndex((partial) => Math.abs(partial) > 1e-4) + 1);
  return { coefficients: fromPartials(partials), variance: variance * long.variance };
}

export function samplerOf({ series, trend }: SeriesSource, last = series.values.length): GapSampler {
  const values = removeTrend(series.values, trend);
  return new GapSampler(values.subarray(-last), meanSquare(values));
}

/** The stationary draws, since the others explode, unless there are hardly any. */
function usableDraws({ draws }: Fitted, count: number): Float64Array {
  const { indices, share } = stationaryDraws(draws, 4 * count);
  return share < FEW_STATIONARY ? spreadOver(draws.variance.length, count) : indices;
}

type Simulate = (coefficients: Float64Array, variance: number) => Float64Array;

/** Summarises the paths that `simulate` gives, less the trend, at the sample numbers `indices`. */
function predict(
  fitted: Fitted,
  title: string,
  source: SeriesSource,
  indices: Float64Array,
  { level, draws }: { level: number; draws: number },
  simulate: Simulate,
): SeriesPrediction {
  const { series, trend } = source;
  const usable = usableDraws(fitted, draws);
  requireMemory(`${title}: ${draws} paths of ${indices.length} samples`, draws * indices.length, 'Use fewer draws.');
  const paths = block(indices.length, draws);
  withProgress(title, (report) => {
    for (let path = 0; path < draws; path++) {
      report(path / draws);
      const { coefficients, variance } = autoregressionOf(
        fitted.draws,
        usable[Math.floor((path * usable.length) / draws)],
      );
      const values = simulate(coefficients, variance);
      // An exploding path counts as far out, and must not turn into NaN.
      for (let row = 0; row < values.length; row++)
        paths.data[row * draws + path] = Math.abs(values[row]) < FAR_OUT ? values[row] : (-1) ** path * FAR_OUT;
    }
  });
  const [lower, values, upper] = rowQuantiles(paths, [(1 - level) / 2, 0.5, (1 + level) / 2]).map((curve) =>
    curve.map((value, row) => value + trend.level + trend.slope * indices[row]),
  );
  const [low, high] = extent(series.values);
  const explodes = upper.some((value, row) => value - lower[row] > EXPLODED * (high - low));
  const time = indices.map((index) => series.start + index / series.fs);
  return {
    ...resultOf('prediction', [
      ...fitted.warnings,
      ...(explodes ? ['Some paths grow without bound. Consider stationary: true.'] : []),
    ]),
    title,
    observed: series,
    time,
    values,
    lower,
    upper,
    level,
  };
}

/**
 * An error in the trend that was removed acts on the innovations as a drift, a line in time. Given the autoregression,
 * that is known as in a regression on white noise. These are its standard errors for unit noise.
 */
function driftErrorsOf({ series: { values }, trend }: SeriesSource): Record<'level' | 'slope' | 'middle', number> {
  const { count, middle, spread } = timesPresent(values);
  return {
    level: trend.level === 0 && trend.slope === 0 ? 0 : 1 / Math.sqrt(count),
    slope: trend.slope === 0 ? 0 : 1 / Math.sqrt(spread),
    middle,
  };
}

const isPathCount = is.integer(20, 1e6);

export function forecastOf(fitted: Fitted, options: SeriesPredictionOptions & { steps: number }): SeriesPrediction {
  const rules = {
    ...sourceRules(fitted),
    level: is.probability.or(0.95),
    draws: isPathCount.or(1000),
    steps: is.integer(1, 1e5).needed(),
  };
  const { steps, series, seed, ...settings } = readOptions('forecast', options, rules);
  const source = fitted.sources[series];
  const { values } = source.series;
  const memory = fitted.draws.ma ? LONGEST_AUTOREGRESSION : fitted.draws.ar.shape[1];
  const trailingGap = values.length - 1 - values.findLastIndex((value) => !Number.isNaN(value));
  const sampler = samplerOf(source, Math.min(values.length, trailingGap + 4 * memory));
  const generator = random(seed);
  const driftErrors = driftErrorsOf(source);
  const known = sampler.completed.length;
  const path = new Float64Array(known + steps);
  const indices = new Float64Array(steps).map((_, step) => values.length + step);
  return predict(fitted, 'Forecast', source, indices, settings, (coefficients, variance) => {
    sampler.draw(coefficients, variance, generator);
    path.set(sampler.completed);
    const drift = driftErrors.level * generator.normal();
    const slope = driftErrors.slope * generator.normal();
    for (let step = 0; step < steps; step++)
      path[known + step] = generator.normal() + drift + slope * (values.length + step - driftErrors.middle);
    autoregress(path, coefficients, known, Math.sqrt(variance));
    return path.subarray(known);
  });
}

export function fillGapsOf(fitted: Fitted, options: SeriesPredictionOptions): SeriesPrediction {
  const { series, seed, ...settings } = readOptions('fillGaps', options, {
    ...sourceRules(fitted),
    level: is.probability.or(0.95),
    draws: isPathCount.or(400),
  });
  const source = fitted.sources[series];
  const sampler = samplerOf(source);
  const generator = random(seed);
  const indices = Float64Array.from(sampler.missing);
  const filling = new Float64Array(indices.length);
  const gaps = predict(fitted, 'Filled gaps', source, indices, settings, (coefficients, variance) => {
    sampler.draw(coefficients, variance, generator);
    for (let row = 0; row < filling.length; row++) filling[row] = sampler.completed[sampler.missing[row]];
    return filling;
  });
  const { values, start, fs } = source.series;
  function merged(curve: Float64Array): Float64Array {
    const whole = values.slice();
    indices.forEach((index, row) => (whole[index] = curve[row]));
    return whole;
  }
  return {
    ...gaps,
    time: values.map((_, index) => start + index / fs),
    values: merged(gaps.values),
    lower: merged(gaps.lower),
    upper: merged(gaps.upper),
  };
}

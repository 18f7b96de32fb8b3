// The posterior in the time domain: each draw completes the series, and may carry it on.
import {
  block,
  extent,
  is,
  random,
  readOptions,
  spreadOver,
  type Result,
  resultOf,
  rowQuantiles,
  withProgress,
} from '@bochner/numerics';
import { armaAutocovariance, fromPartials, predictAt, solveYuleWalker, toPartials } from '../arma/levinson.js';
import type { SeriesSource } from '../bayesian/observations.js';
import { meanSquare, removeTrend } from '../detrend.js';
import { GapSampler } from '../gaps/gap-sampler.js';
import type { Series } from '../series.js';
import type { ArmaDraws } from './filters.js';
import { coefficientsOf, type Fitted } from './fitted.js';
import { stationaryDraws } from './parameters.js';

export interface SeriesPredictionOptions {
  /** The probability within each interval. Default 0.95. */
  level?: number;
  /** Which series, from 0, if several were fitted. */
  series?: number;
  /** How many paths to simulate. Default 1,000, or 400 for gaps. */
  draws?: number;
  seed?: number;
}

/** Medians with intervals at `time`. The uncertainty of the trend itself is not in them. */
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
  const paths = block(indices.length, draws);
  withProgress(title, (report) => {
    for (let path = 0; path < draws; path++) {
      report(path / draws);
      const { coefficients, variance } = autoregressionOf(
        fitted.draws,
        usable[Math.floor((path * usable.length) / draws)],
      );
      // An exploding path counts as far out, and must not turn into NaN.
      simulate(coefficients, variance).forEach(
        (value, row) =>
          (paths.data[row * draws + path] = Number.isFinite(value) ? value : (-1) ** path * Number.MAX_VALUE),
      );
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
  const known = sampler.completed.length;
  const path = new Float64Array(known + steps);
  const indices = new Float64Array(steps).map((_, step) => values.length + step);
  return predict(fitted, 'Forecast', source, indices, settings, (coefficients, variance) => {
    sampler.draw(coefficients, variance, generator);
    path.set(sampler.completed);
    for (let t = known; t < path.length; t++)
      path[t] =
        predictAt(coefficients, Math.min(t, coefficients.length), path, t) + Math.sqrt(variance) * generator.normal();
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
  const gaps = predict(fitted, 'Filled gaps', source, indices, settings, (coefficients, variance) => {
    sampler.draw(coefficients, variance, generator);
    return indices.map((index) => sampler.completed[index]);
  });
  const { values, start, fs } = source.series;
  function merged(filling: Float64Array): Float64Array {
    const whole = values.slice();
    indices.forEach((index, row) => (whole[index] = filling[row]));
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

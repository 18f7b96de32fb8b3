import {
  type ArrayInput,
  is,
  NDArray,
  random,
  readOptions,
  type Result,
  toFiniteVector,
  toVector,
} from '@bochner/numerics';
import { fitTrend, removeTrend } from '../detrend.js';
import { powerQuantiles } from '../posterior/bands.js';
import { filtersOf } from '../posterior/filters.js';
import { GRID_RULES, gridOf, type GridOptions } from '../posterior/range.js';
import { Series, type SeriesInput, toSeries } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { armaAutocovariance, extend, predictAt, toPartials } from './levinson.js';
import { innovations } from './likelihood.js';

export interface ArmaFields {
  /** What a legend calls it. */
  method: string;
  /** xₜ − mean = Σ coefficientsₖ (xₜ₋ₖ − mean) + εₜ + Σ maₖ εₜ₋ₖ. */
  coefficients: Float64Array;
  ma: Float64Array;
  /** Of ε. */
  variance: number;
  mean: number;
  fs: number;
  timeUnit?: string;
  unit?: string;
  name?: string;
  warnings: readonly string[];
}

/** One ARMA process, given or fitted. */
export class ArmaModel implements Result<'armaModel'>, ArmaFields {
  readonly kind = 'armaModel';
  readonly version = 1;
  declare readonly method: string;
  declare readonly coefficients: Float64Array;
  declare readonly ma: Float64Array;
  declare readonly variance: number;
  declare readonly mean: number;
  declare readonly fs: number;
  declare readonly timeUnit?: string;
  declare readonly unit?: string;
  declare readonly name?: string;
  declare readonly warnings: readonly string[];

  constructor(fields: ArmaFields) {
    Object.assign(this, fields);
  }

  #partials(caller: string): Float64Array {
    const partials = toPartials(this.coefficients);
    if (!partials)
      throw new RangeError(`${caller}: the model is not stationary, since a pole lies on or outside the unit circle.`);
    return partials;
  }

  /** The one-sided spectral density. */
  psd(options: GridOptions = {}): Spectrum {
    const grid = gridOf('psd', readOptions('psd', options, GRID_RULES), this.fs);
    const [ar, ma] = [this.coefficients, this.ma].map((values) => new NDArray(values, [1, values.length]));
    const [power] = powerQuantiles(
      filtersOf({ ar, ma, variance: Float64Array.of(this.variance) }, this.fs),
      grid,
      [0.5],
    );
    return spectrumOf(
      new Series(power, this, this.warnings),
      this.method,
      grid.map((cycles) => cycles * this.fs),
      power,
    );
  }

  /** At lags 0 to `lags`. Default 40. */
  autocovariance(options: { lags?: number } = {}): Float64Array {
    const { lags } = readOptions('autocovariance', options, { lags: is.integer(0, 1e7).or(40) });
    return armaAutocovariance(this.#partials('autocovariance'), this.ma, lags).map((value) => value * this.variance);
  }

  /** The exact Gaussian log likelihood of a series, which may have gaps. */
  logLikelihood(data: SeriesInput): number {
    const values = removeTrend(toSeries('logLikelihood', data).values, { level: this.mean, slope: 0 });
    const { squares, logVariances, count } = innovations(values, this.#partials('logLikelihood'), this.ma);
    if (Number.isNaN(squares))
      throw new RangeError('logLikelihood: a pole is too near the unit circle for the filter to stay accurate.');
    return -(count * Math.log(2 * Math.PI * this.variance) + logVariances + squares / this.variance) / 2;
  }

  /** A Gaussian series that is stationary from its first sample. */
  simulate(options: { length: number; seed?: number }): Series {
    const { length, seed } = readOptions('simulate', options, {
      length: is.integer(1, 2 ** 28).needed(),
      seed: is.seed,
    });
    const partials = this.#partials('simulate');
    const { ma } = this;
    const x = random(seed).normals(length + ma.length);
    const coefficients = new Float64Array(partials.length);
    let deviation = Math.sqrt(partials.reduce((total, partial) => total / (1 - partial * partial), this.variance));
    for (let t = 0; t < x.length; t++) {
      x[t] = deviation * x[t] + predictAt(coefficients, Math.min(t, partials.length), x, t);
      if (t >= partials.length) continue;
      extend(coefficients, t, partials[t]);
      deviation *= Math.sqrt(1 - partials[t] ** 2);
    }
    for (let t = x.length - 1; t >= ma.length; t--) x[t] += this.mean + predictAt(ma, ma.length, x, t);
    return new Series(x.subarray(ma.length), this);
  }
}

/** A fitted autoregression of `source`, which has had `mean` taken off. */
export function fittedAr(
  source: Series,
  method: string,
  fit: Pick<ArmaFields, 'coefficients' | 'variance' | 'mean'>,
): ArmaModel {
  const { fs, timeUnit, unit, name, warnings } = source;
  return new ArmaModel({
    ...fit,
    method: `${method}, order ${fit.coefficients.length}`,
    ma: new Float64Array(0),
    fs,
    timeUnit,
    unit,
    name,
    warnings,
  });
}

/** The samples less their mean, unless `demean` is false. */
export function centred({ values }: Series, demean: boolean): { x: Float64Array; mean: number } {
  const trend = fitTrend(values, demean ? 'constant' : 'none');
  return { x: removeTrend(values, trend), mean: trend.level };
}

export interface ArmaOptions {
  ar?: ArrayInput;
  ma?: ArrayInput;
  /** Of the noise. Default 1. */
  variance?: number;
  mean?: number;
  fs?: number;
  timeUnit?: string;
}

/** The process xₜ = Σ arₖ xₜ₋ₖ + εₜ + Σ maₖ εₜ₋ₖ, for its spectrum, its likelihood or a simulation. */
export function arma(options: ArmaOptions = {}): ArmaModel {
  const list = is.any<ArrayInput>('a list of coefficients').or([]);
  const rules = {
    ar: list,
    ma: list,
    variance: is.positive.or(1),
    mean: is.number.or(0),
    fs: is.positive.or(1),
    timeUnit: is.text,
  };
  const { ar, ma, ...rest } = readOptions('arma', options, rules);
  const read = (name: string, input: ArrayInput): Float64Array =>
    toVector(name, input).length === 0 ? new Float64Array(0) : toFiniteVector(name, input).slice();
  return new ArmaModel({
    ...rest,
    method: 'True spectrum',
    coefficients: read('arma: ar', ar),
    ma: read('arma: ma', ma),
    warnings: [],
  });
}

import {
  type ArrayInput,
  checkpoint,
  is,
  phasor,
  random,
  readOptions,
  type Result,
  toFiniteVector,
  toVector,
} from '@bochner/numerics';
import { MAX_LAGS } from '../classical/autoregression.js';
import { GRID_RULES, type GridOptions, resolveRange } from '../posterior/range.js';
import { isRate, Series, type SeriesInput, toSeries } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { armaAutocovariance, autoregress, extend, predictAt, toPartials } from './levinson.js';
import { innovations } from './likelihood.js';
import { movingAverage } from './moving-average.js';

// The Kalman filter holds a square matrix of this size, and updates it at each sample.
const MAX_FILTER_ORDER = 1000;
const MAX_COEFFICIENT = 1e30;

/** |1 + sign · Σ coefficients[k] zᵏ⁺¹|² at z = x + iy, by Horner's rule. */
function squaredGain(coefficients: Float64Array, sign: number, x: number, y: number): number {
  let real = 0;
  let imaginary = 0;
  for (let k = coefficients.length - 1; k >= 0; k--) {
    const shifted = real + sign * coefficients[k];
    real = shifted * x - imaginary * y;
    imaginary = shifted * y + imaginary * x;
  }
  return (1 + real) * (1 + real) + imaginary * imaginary;
}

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

  /** @internal */
  constructor(fields: ArmaFields) {
    Object.assign(this, fields);
  }

  #partials(caller: string): Float64Array {
    const partials = toPartials(this.coefficients);
    if (!partials)
      throw new RangeError(`${caller}: the model is not stationary, since a pole lies on or outside the unit circle.`);
    return partials;
  }

  /** The one-sided spectral density 2σ² |1 + Σ maₖ zᵏ|² / (fs |1 − Σ aₖ zᵏ|²), which is infinite at a unit root. */
  psd(options: GridOptions = {}): Spectrum {
    const { coefficients, ma, variance, fs } = this;
    const { points, ...where } = readOptions('psd', options, GRID_RULES);
    const [low, high] = resolveRange('psd', where, fs);
    const [frequency, power, z] = [points, points, 2].map((length) => new Float64Array(length));
    const [step, scale] = [(high - low) / (points - 1), (2 * variance) / fs];
    for (let at = 0; at < power.length; at++) {
      if (at % 1024 === 0) checkpoint();
      const cycles = at === points - 1 ? high : low + at * step;
      phasor(cycles, z, 0);
      frequency[at] = cycles * fs;
      power[at] = (scale * squaredGain(ma, 1, z[0], z[1])) / squaredGain(coefficients, -1, z[0], z[1]);
      if (Number.isNaN(power[at]))
        throw new RangeError(`psd: a pole and a zero meet at the frequency ${frequency[at]}. Cancel them.`);
    }
    return spectrumOf(new Series(power, this, this.warnings), this.method, frequency, power);
  }

  /** The autocovariance at lags 0 to `lags`. Default 40. */
  autocovariance(options: { lags?: number } = {}): Float64Array {
    const { lags } = readOptions('autocovariance', options, { lags: is.integer(0, 1e7).or(40) });
    const covariances = armaAutocovariance(this.#partials('autocovariance'), this.ma, lags);
    for (let lag = 0; lag <= lags; lag++) covariances[lag] *= this.variance;
    return covariances;
  }

  /** The exact Gaussian log likelihood of a series, which may have gaps. */
  logLikelihood(data: SeriesInput): number {
    const { values } = toSeries('logLikelihood', data);
    const order = Math.max(this.coefficients.length, this.ma.length);
    if (order > MAX_FILTER_ORDER)
      throw new RangeError(`logLikelihood: the order must be at most ${MAX_FILTER_ORDER}, got ${order}.`);
    const { squares, logVariances, count } = innovations(values, this.#partials('logLikelihood'), this.ma, this.mean);
    if (count === 0) throw new RangeError('logLikelihood: every sample is missing.');
    if (Number.isNaN(squares))
      throw new RangeError('logLikelihood: a pole is too near the unit circle for the filter to stay accurate.');
    return -(count * Math.log(2 * Math.PI * this.variance) + logVariances + squares / this.variance) / 2;
  }

  /** A Gaussian series that is stationary from its first sample. The default `seed` is 0. */
  simulate(options: { length: number; seed?: number }): Series {
    const { length, seed } = readOptions('simulate', options, {
      length: is.integer(1, 2 ** 28).needed(),
      seed: is.seed,
    });
    const partials = this.#partials('simulate');
    const { ma, mean } = this;
    const x = random(seed).normals(length + ma.length);
    const coefficients = new Float64Array(partials.length);
    let deviation = Math.sqrt(partials.reduce((total, partial) => total / (1 - partial * partial), this.variance));
    // Each of the first samples is drawn given those before it.
    const start = Math.min(x.length, partials.length);
    for (let t = 0; t < start; t++) {
      x[t] = deviation * x[t] + predictAt(coefficients, t, x, t);
      extend(coefficients, t, partials[t]);
      deviation *= Math.sqrt(1 - partials[t] ** 2);
    }
    autoregress(x, coefficients, start, deviation);
    const values = ma.length > 0 ? movingAverage(x, ma, 1, x) : x;
    if (mean !== 0) for (let t = 0; t < length; t++) values[t] += mean;
    return new Series(values, this);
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

function readCoefficients(name: string, input: ArrayInput): Float64Array {
  if (toVector(name, input).length === 0) return new Float64Array(0);
  const coefficients = toFiniteVector(name, input).slice();
  if (coefficients.length > MAX_LAGS)
    throw new RangeError(`${name} must have at most ${MAX_LAGS} coefficients, got ${coefficients.length}.`);
  const huge = coefficients.findIndex((value) => Math.abs(value) > MAX_COEFFICIENT);
  if (huge >= 0)
    throw new RangeError(`${name}[${huge}] must lie within ±${MAX_COEFFICIENT}, got ${coefficients[huge]}.`);
  return coefficients;
}

/** The parameters of an ARMA process. */
export interface ArmaOptions {
  /** From lag 1. Default: none. */
  ar?: ArrayInput;
  /** From lag 1. Default: none. */
  ma?: ArrayInput;
  /** Of the noise. Default 1. */
  variance?: number;
  /** Default 0. */
  mean?: number;
  /** Samples per unit of time. Default 1. */
  fs?: number;
  /** In the singular, such as 'year'. */
  timeUnit?: string;
}

/** The process xₜ = Σ arₖ xₜ₋ₖ + εₜ + Σ maₖ εₜ₋ₖ, for its spectrum, its likelihood or a simulation. */
export function arma(options: ArmaOptions = {}): ArmaModel {
  const list = is.any<ArrayInput>('a list of coefficients').or([]);
  const rules = {
    ar: list,
    ma: list,
    variance: is
      .numberThat('a positive number from 1e-200 to 1e200', (value) => value >= 1e-200 && value <= 1e200)
      .or(1),
    mean: is.numberThat('a number within ±1e100', (value) => Math.abs(value) <= 1e100).or(0),
    fs: isRate.or(1),
    timeUnit: is.text,
  };
  const { ar, ma, ...rest } = readOptions('arma', options, rules);
  return new ArmaModel({
    ...rest,
    method: 'True spectrum',
    coefficients: readCoefficients('arma: ar', ar),
    ma: readCoefficients('arma: ma', ma),
    warnings: [],
  });
}

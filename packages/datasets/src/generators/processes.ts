// Made-up series whose spectrum is known.
import { checkpoint, is, random, readOptions, tabulate } from '@bochner/numerics';
import { arma, type ArmaModel, Series } from '@bochner/spectral';

/** For a standard deviation or an amplitude, whose square must be finite. */
export const isScale = is.numberThat('a number from 0 to 1e150', (value) => value >= 0 && value <= 1e150);

/** The covariance and the noise of `exponentialProcess`. */
export interface ExponentialProcessOptions {
  /** In samples. Default 10. */
  lengthScale?: number;
  /** Of the process without the noise. Default 1. */
  variance?: number;
  /** The standard deviation of white noise on top. Default 0. */
  noiseStd?: number;
}

/**
 * The Gaussian process with covariance variance · exp(−|τ|/lengthScale), sampled with noise. That is exactly an
 * ARMA(1, 1) process, so the result has `simulate` and the true `psd`.
 */
export function exponentialProcess(options: ExponentialProcessOptions = {}): ArmaModel {
  const { lengthScale, variance, noiseStd } = readOptions('exponentialProcess', options, {
    lengthScale: is.numberThat('a positive number up to 1e9', (value) => value > 0 && value <= 1e9).or(10),
    variance: is.positive.or(1),
    noiseStd: isScale.or(0),
  });
  const rho = Math.exp(-1 / lengthScale);
  // xₜ − ρxₜ₋₁ is a moving average with these covariances at lags 0 and 1.
  const fresh = -variance * Math.expm1(-2 / lengthScale);
  const [own, lagged] = [fresh + noiseStd ** 2 * (1 + rho ** 2), -rho * noiseStd ** 2];
  // The root of own² − 4·lagged², in factors that neither cancel nor overflow.
  const root = Math.sqrt(fresh + (noiseStd * (1 + rho)) ** 2) * Math.sqrt(fresh + (noiseStd * (1 - rho)) ** 2);
  const innovation = own / 2 + root / 2;
  return arma({ ar: [rho], ma: noiseStd > 0 ? [lagged / innovation] : [], variance: innovation });
}

/** The sinusoids and the noise of `tones`. */
export interface TonesOptions {
  /** In units of time. */
  periods: readonly number[];
  /** Default: all 1. */
  amplitudes?: readonly number[];
  /** The standard deviation of white noise on top. Default 0.1. */
  noiseStd?: number;
  /** In samples. Default 1,000. */
  length?: number;
  /** Samples per unit of time. Default 1. */
  fs?: number;
  timeUnit?: string;
  seed?: number;
}

/** `period` is in samples and `phase` in turns. By cos(a + b), with a table for b, since a cosine costs ten products. */
function addTone(values: Float64Array, amplitude: number, period: number, phase: number): void {
  const size = Math.ceil(Math.sqrt(values.length));
  const [cosines, sines] = [Math.cos, Math.sin].map((part) => tabulate(size, (t) => part((2 * Math.PI * t) / period)));
  for (let first = 0; first < values.length; first += size) {
    const angle = 2 * Math.PI * (first / period + phase);
    const [cosine, sine, end] = [
      amplitude * Math.cos(angle),
      amplitude * Math.sin(angle),
      Math.min(size, values.length - first),
    ];
    for (let t = 0; t < end; t++) values[first + t] += cosine * cosines[t] - sine * sines[t];
  }
}

/** A sum of sinusoids with random phases, in noise. */
export function tones(options: TonesOptions): Series {
  const { periods, amplitudes, noiseStd, length, seed, ...clock } = readOptions('tones', options, {
    periods: is.listOf(is.positive).needed(),
    amplitudes: is.listOf(isScale),
    noiseStd: isScale.or(0.1),
    length: is.integer(2, 2 ** 28).or(1000),
    fs: is.positive.or(1),
    timeUnit: is.text,
    seed: is.seed,
  });
  if (amplitudes && amplitudes.length !== periods.length)
    throw new RangeError(`tones: there are ${periods.length} periods but ${amplitudes.length} amplitudes.`);
  const aliased = periods.find((period) => period * clock.fs <= 2);
  if (aliased)
    throw new RangeError(`tones: a period must exceed two samples, ${2 / clock.fs}, got ${aliased}. Raise fs.`);
  const source = random(seed);
  const values = source.normals(length);
  for (let t = 0; t < length; t++) values[t] *= noiseStd;
  periods.forEach((period, index) => {
    checkpoint();
    const [amplitude, phase] = [amplitudes?.[index] ?? 1, source.uniform()];
    addTone(values, amplitude, period * clock.fs, phase);
  });
  return new Series(values, clock);
}

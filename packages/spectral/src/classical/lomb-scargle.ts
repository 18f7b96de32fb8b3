import {
  type ArrayInput,
  describe,
  dot,
  extent,
  is,
  quantiles,
  readOptions,
  sum,
  tabulate,
  toFiniteVector,
  toVector,
} from '@bochner/numerics';
import { requireVarying, Series, toSeries } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { sumsAt, sumsOnGrid } from './uneven-sums.js';

/** Samples at any times, in any order, with their standard errors if those are known. */
export interface UnevenSeries {
  times: ArrayInput;
  values: ArrayInput;
  errors?: ArrayInput;
  timeUnit?: string;
  name?: string;
}

export interface LombScargleOptions {
  /** Exactly these, in cycles per unit of time. This takes O(samples × frequencies), unlike the default grid. */
  frequencies?: ArrayInput;
  /** Where the grid ends. Default: the Nyquist frequency of the shortest tenth of the time steps. */
  maxFrequency?: number;
  /** Grid points across the width of a peak. Default 5. */
  oversampling?: number;
  /** Whether a constant is fitted along with each sinusoid. Default true. */
  fitMean?: boolean;
  /** 'standard' (the default) is the share of the variance explained; 'psd' is half the fall in χ². Both are as in Astropy. */
  normalization?: 'standard' | 'psd';
}

const MAX_FREQUENCIES = 2 ** 21;

const RULES = {
  frequencies: is.any<ArrayInput>('a list of frequencies'),
  maxFrequency: is.positive,
  oversampling: is.positive.or(5),
  fitMean: is.boolean.or(true),
  normalization: is.oneOf(['standard', 'psd']).or('standard'),
};

function readSamples(data: Series | UnevenSeries): Record<'times' | 'values' | 'weights', Float64Array> {
  if (data?.values === undefined || !(data instanceof Series || data.times))
    throw new TypeError(`lombScargle: expected { times, values } or a Series, got ${describe(data)}.`);
  const { values } = toSeries('lombScargle', data.values);
  const times = data.times
    ? toFiniteVector('lombScargle: times', data.times)
    : values.map((_, index) => index / (data as Series).fs);
  const errors = data.errors ? toVector('lombScargle: errors', data.errors) : values.map(() => 1);
  if (times.length !== values.length || errors.length !== values.length) {
    throw new RangeError(
      `lombScargle: got ${times.length} times, ${values.length} values and ${errors.length} errors.`,
    );
  }
  const bad = errors.findIndex((error, index) => !Number.isNaN(values[index]) && !(error > 0 && error < Infinity));
  if (bad >= 0) throw new RangeError(`lombScargle: errors[${bad}] must be a positive number, got ${errors[bad]}.`);
  requireVarying('lombScargle', values);
  const present = (all: Float64Array): Float64Array => all.filter((_, index) => !Number.isNaN(values[index]));
  const [first, last] = extent(times);
  if (first === last) throw new RangeError('lombScargle: all the times are equal.');
  return {
    times: present(times).map((time) => time - first),
    values: present(values),
    weights: present(errors).map((error) => 1 / error ** 2),
  };
}

function gridOf(times: Float64Array, oversampling: number, maxFrequency?: number): { step: number; count: number } {
  const sorted = times.slice().sort();
  const steps = sorted
    .subarray(1)
    .map((time, index) => time - sorted[index])
    .filter((step) => step > 0);
  const step = 1 / (oversampling * sum(steps));
  const wanted = Math.max(1, Math.floor((maxFrequency ?? 0.5 / quantiles(steps, [0.1])[0]) / step + 1e-6));
  if (wanted > MAX_FREQUENCIES && maxFrequency) {
    throw new RangeError(
      `lombScargle: the grid would have ${wanted} frequencies, and the limit is ${MAX_FREQUENCIES}. Lower maxFrequency or oversampling.`,
    );
  }
  return { step, count: Math.min(wanted, MAX_FREQUENCIES) };
}

/** At each frequency, how much a sinusoid improves the weighted least-squares fit. Missing values are left out. */
export function lombScargle(data: Series | UnevenSeries, options: LombScargleOptions = {}): Spectrum {
  const { frequencies, maxFrequency, oversampling, fitMean, normalization } = readOptions(
    'lombScargle',
    options,
    RULES,
  );
  const { times, values, weights } = readSamples(data);
  const total = sum(weights);
  const shares = weights.map((weight) => weight / total);
  const centre = dot(shares, values);
  const weighted = values.map((value, index) => shares[index] * (value - centre));
  const variance = dot(
    weighted,
    values.map((value) => value - centre),
  );

  const { step, count } = gridOf(times, oversampling, maxFrequency);
  const frequency = frequencies
    ? toFiniteVector('lombScargle: frequencies', frequencies).slice()
    : tabulate(count, (k) => (k + 1) * step);
  const sums = (terms: Float64Array, harmonic: number): Float64Array =>
    frequencies
      ? sumsAt(
          times,
          terms,
          frequency.map((f) => harmonic * f),
        )
      : sumsOnGrid(times, terms, harmonic * step, count);
  const [signal, doubled] = [sums(weighted, 1), sums(shares, 2)];
  const means = fitMean ? sums(shares, 1) : new Float64Array(signal.length);
  const scale = normalization === 'standard' ? 1 / variance : total / 2;
  const power = frequency.map((_, k) => {
    const [c, s] = [means[2 * k], means[2 * k + 1]];
    // Along the principal axes of the cosine and the sine, the two fits are independent.
    const [x, y] = [doubled[2 * k] - c * c + s * s, doubled[2 * k + 1] - 2 * c * s];
    const [trace, gap, angle] = [1 - c * c - s * s, Math.sqrt(x * x + y * y), Math.atan2(y, x) / 2];
    const [cosine, sine] = [Math.cos(angle), Math.sin(angle)];
    const explained = (projection: number, spread: number): number =>
      spread > 1e-9 ? (2 * projection * projection) / spread : 0;
    return (
      scale *
      (explained(signal[2 * k] * cosine + signal[2 * k + 1] * sine, trace + gap) +
        explained(signal[2 * k + 1] * cosine - signal[2 * k] * sine, trace - gap))
    );
  });
  const warnings =
    !frequencies && count === MAX_FREQUENCIES
      ? [`The grid stops at its limit of ${count} frequencies. Lower oversampling to reach higher ones.`]
      : [];
  const isInSamples = data instanceof Series && !data.times && data.fs === 1;
  const timeUnit = data.timeUnit ?? (isInSamples ? undefined : 'time unit');
  const source = new Series(values, { name: data.name, timeUnit });
  return {
    ...spectrumOf(source, 'Lomb-Scargle', frequency, power, [
      ...(data instanceof Series ? data.warnings : []),
      ...warnings,
    ]),
    scaling: normalization === 'standard' ? 'fraction' : 'unscaled',
  };
}

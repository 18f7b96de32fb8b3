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
import { type FrequencyRange, frequenciesOf, RANGE_RULES } from '../posterior/range.js';
import { inspectSeries, isRate, requireVarying, Series } from '../series.js';
import { type Spectrum, spectrumOf } from '../spectrum.js';
import { sumsAt, sumsOnGrid, type UnevenSums } from './uneven-sums.js';

/** Samples at any times, in any order, with their standard errors if those are known. */
export interface UnevenSeries {
  times: ArrayInput;
  values: ArrayInput;
  errors?: ArrayInput;
  timeUnit?: string;
  name?: string;
}

/** The options of `lombScargle`. Unless a range ends it, the grid ends at the Nyquist frequency of the shortest tenth of the time steps. */
export interface LombScargleOptions extends FrequencyRange {
  /** Exactly these, in cycles per unit of time. This takes O(samples × frequencies), unlike the default grid. */
  frequencies?: ArrayInput;
  /** Grid points across the width of a peak. Default 5. */
  oversampling?: number;
  /** Whether a constant is fitted along with each sinusoid. Default true. */
  fitMean?: boolean;
  /** 'standard' (the default) is the share of the variance explained; 'psd' is half the fall in χ². Both are as in Astropy. */
  normalization?: 'standard' | 'psd';
}

const MAX_FREQUENCIES = 2 ** 21;
const MAX_CYCLES = 1e14;

const RULES = {
  frequencies: is.any<ArrayInput>('a list of frequencies'),
  ...RANGE_RULES,
  oversampling: is.numberThat('a number from 0.01 to 10000', (value) => value >= 0.01 && value <= 1e4).or(5),
  fitMean: is.boolean.or(true),
  normalization: is.oneOf(['standard', 'psd']).or('standard'),
};

function readSamples(data: Series | UnevenSeries): Record<'times' | 'values' | 'weights', Float64Array> {
  if (data?.values === undefined || !(data instanceof Series || data.times))
    throw new TypeError(`lombScargle: expected { times, values } or a Series, got ${describe(data)}.`);
  const {
    source: { values },
    isComplete,
  } = inspectSeries('lombScargle', data.values);
  const times = data.times
    ? toFiniteVector('lombScargle: times', data.times)
    : values.map((_, index) => index / (data as Series).fs);
  const errors = data.errors ? toVector('lombScargle: errors', data.errors) : values.map(() => 1);
  if (times.length !== values.length || errors.length !== values.length) {
    throw new RangeError(
      `lombScargle: got ${times.length} times, ${values.length} values and ${errors.length} errors.`,
    );
  }
  const bad = errors.findIndex((error, index) => !Number.isNaN(values[index]) && !(error > 1e-100 && error < 1e100));
  if (bad >= 0)
    throw new RangeError(
      `lombScargle: errors[${bad}] must be a positive number from 1e-100 to 1e100, got ${errors[bad]}.`,
    );
  requireVarying('lombScargle', values);
  const present = (all: Float64Array): Float64Array =>
    isComplete ? all : all.filter((_, index) => !Number.isNaN(values[index]));
  const [first, last] = extent(present(times));
  if (first === last) throw new RangeError('lombScargle: all the times are equal.');
  if (!isRate.accepts(last - first))
    throw new RangeError(`lombScargle: the span of the times must be ${isRate.expected}, got ${last - first}.`);
  return {
    times: present(times).map((time) => time - first),
    values: present(values),
    weights: present(errors).map((error) => 1 / error ** 2),
  };
}

/** By how much the best sinusoid at frequency `k` lowers the weighted mean square. */
function explainedAt({ signal, means, doubled }: UnevenSums, k: number, fitMean: boolean): number {
  const c = fitMean ? means[2 * k] : 0;
  const s = fitMean ? means[2 * k + 1] : 0;
  // Along the principal axes of the cosine and the sine, the two fits are independent.
  const x = doubled[2 * k] - c * c + s * s;
  const y = doubled[2 * k + 1] - 2 * c * s;
  const trace = 1 - c * c - s * s;
  const gap = Math.sqrt(x * x + y * y);
  const cosine = gap === 0 ? 1 : x > 0 ? gap + x : y;
  const sine = x > 0 ? y : gap - x;
  const along = signal[2 * k] * cosine + signal[2 * k + 1] * sine;
  const across = signal[2 * k + 1] * cosine - signal[2 * k] * sine;
  const explained =
    (trace + gap > 1e-9 ? (along * along) / (trace + gap) : 0) +
    (trace - gap > 1e-9 ? (across * across) / (trace - gap) : 0);
  return (2 * explained) / (cosine * cosine + sine * sine);
}

function readFrequencies(input: ArrayInput, span: number): Float64Array {
  const frequencies = toFiniteVector('lombScargle: frequencies', input).slice();
  const tooHigh = frequencies.find((frequency) => Math.abs(frequency) * span > MAX_CYCLES);
  if (tooHigh === undefined) return frequencies;
  throw new RangeError(`lombScargle: at the frequency ${tooHigh}, rounding in the times hides the phase.`);
}

/** The frequencies `step`, 2 · `step`, …, `count` · `step`, of which the first `skipped` lie below the range. */
function gridOf(times: Float64Array, oversampling: number, [from, to]: readonly [number, number]) {
  const sorted = times.slice().sort();
  const steps = sorted
    .subarray(1)
    .map((time, index) => time - sorted[index])
    .filter((step) => step > 0);
  const step = 1 / (oversampling * sum(steps));
  const wanted = Math.max(1, Math.floor((to < Infinity ? to : 0.5 / quantiles(steps, [0.1])[0]) / step + 1e-6));
  if (wanted > MAX_FREQUENCIES && to < Infinity) {
    throw new RangeError(
      `lombScargle: the grid would have ${wanted} frequencies, and the limit is ${MAX_FREQUENCIES}. Lower the range's highest frequency, or oversampling.`,
    );
  }
  const [count, skipped] = [Math.min(wanted, MAX_FREQUENCIES), Math.max(0, Math.ceil(from / step - 1e-6) - 1)];
  if (skipped < count) return { step, count, skipped };
  throw new RangeError(
    `lombScargle: the range holds no frequency of the grid, which runs to ${(count * step).toPrecision(3)} in steps of ${step.toPrecision(3)}. Widen it, or give it an end.`,
  );
}

/** At each frequency, how much a sinusoid improves the weighted least-squares fit. Missing values are left out. */
export function lombScargle(data: Series | UnevenSeries, options: LombScargleOptions = {}): Spectrum {
  const { frequencies, oversampling, fitMean, normalization, ...where } = readOptions('lombScargle', options, RULES);
  if (frequencies && (where.frequency || where.period))
    throw new RangeError('lombScargle: give frequencies or a range, not both.');
  const { times, values, weights } = readSamples(data);
  const total = sum(weights);
  const shares = weights.map((weight) => weight / total);
  const centre = dot(shares, values);
  const weighted = values.map((value, index) => shares[index] * (value - centre));
  const variance = dot(
    weighted,
    values.map((value) => value - centre),
  );

  const { step, count, skipped } = frequencies
    ? { step: 0, count: 0, skipped: 0 }
    : gridOf(times, oversampling, frequenciesOf('lombScargle', where));
  const frequency = frequencies
    ? readFrequencies(frequencies, extent(times)[1])
    : tabulate(count - skipped, (k) => (skipped + k + 1) * step);
  const sums = frequencies
    ? sumsAt(times, weighted, shares, frequency)
    : {
        signal: sumsOnGrid(times, weighted, step, count),
        means: sumsOnGrid(times, shares, step, count),
        doubled: sumsOnGrid(times, shares, 2 * step, count),
      };
  const scale = normalization === 'standard' ? 1 / variance : total / 2;
  const power = frequency.map((_, k) => scale * explainedAt(sums, skipped + k, fitMean));
  if (!Number.isFinite(sum(power)))
    throw new RangeError('lombScargle: the errors are too small or too unequal for these values. Rescale them.');
  const warnings =
    count === MAX_FREQUENCIES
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

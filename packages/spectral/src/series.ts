import {
  type ArrayInput,
  copyOf,
  extent,
  is,
  readOptions,
  type Result,
  reuseMemory,
  sumOfSquares,
  toVector,
} from '@bochner/numerics';

/** The units of a series, from which those of frequency, period and power follow. */
export interface Units {
  time?: string;
  value?: string;
}

/** The clock and the labels of a series. */
export interface SeriesOptions {
  /** Samples per unit of time. Default 1. */
  fs?: number;
  /** The time of the first sample. Default 0. */
  start?: number;
  /** In the singular, such as 'year' or 'second'. */
  timeUnit?: string;
  /** The unit of the values, such as 'ppm'. */
  unit?: string;
  /** What figures call it. */
  name?: string;
}

/** Evenly spaced samples, in which NaN marks a gap. The largest must lie between 1e-100 and 1e100 in size, unless all are 0. */
export type SeriesInput = Series | ArrayInput;

// Within these limits, no square, sum of squares or density overflows or vanishes.
const [SMALLEST, LARGEST] = [1e-100, 1e100];
export const isRate = is.numberThat('a positive number from 1e-30 to 1e30', (fs) => fs >= 1e-30 && fs <= 1e30);

const RULES = { fs: isRate.or(1), start: is.number.or(0), timeUnit: is.text, unit: is.text, name: is.text };

/** Samples, evenly spaced unless it has `times`. A missing one is NaN. */
export class Series implements Result<'series'> {
  readonly kind = 'series';
  readonly version = 1;
  readonly warnings: readonly string[];
  /** The samples. */
  readonly values: Float64Array;
  /** Samples per unit of time. */
  readonly fs: number;
  /** The time of the first sample. */
  readonly start: number;
  readonly timeUnit?: string;
  readonly unit?: string;
  readonly name?: string;
  /** Present, in ascending order, if a file's times are uneven. Then `fs` is the mean rate, and only `lombScargle` takes it. */
  declare readonly times?: Float64Array;
  /** The standard errors of uneven samples, if the file has them. */
  declare readonly errors?: Float64Array;

  /** @internal */
  constructor(
    values: Float64Array,
    options: SeriesOptions = {},
    warnings: readonly string[] = [],
    uneven?: { times: Float64Array; errors?: Float64Array },
  ) {
    this.warnings = warnings;
    this.values = values;
    this.fs = options.fs ?? 1;
    this.start = options.start ?? 0;
    this.timeUnit = options.timeUnit;
    this.unit = options.unit;
    this.name = options.name;
    if (uneven) [this.times, this.errors] = [uneven.times, uneven.errors];
  }

  /** The samples at times `from` to `to`, both included, in the series' own unit: `years.slice({ to: 1750 })`. */
  slice(options: { from?: number; to?: number } = {}): Series {
    const { times, errors } = this;
    const end = times?.at(-1) ?? this.start + (this.values.length - 1) / this.fs;
    const { from, to } = readOptions('slice', options, { from: is.number.or(this.start), to: is.number.or(end) });
    const slack = 1e-6;
    const first = times
      ? times.findLastIndex((time) => time < from) + 1
      : Math.max(0, Math.ceil((from - this.start) * this.fs - slack));
    const last = times
      ? times.findLastIndex((time) => time <= to)
      : Math.min(this.values.length - 1, Math.floor((to - this.start) * this.fs + slack));
    if (first > last) {
      throw new RangeError(
        `slice: no sample lies from ${from} to ${to}. These are times, and the series runs from ${this.start} to ${end}.`,
      );
    }
    reuseMemory();
    const span = times ? times[last] - times[first] : 0;
    return new Series(
      copyOf(this.values.subarray(first, last + 1)),
      {
        ...this,
        start: times?.[first] ?? this.start + first / this.fs,
        fs: span > 0 ? (last - first) / span : this.fs,
      },
      this.warnings,
      times && { times: times.slice(first, last + 1), errors: errors?.slice(first, last + 1) },
    );
  }
}

/** A `Series` of a copy of `values`, with a sampling rate and units that results and figures then use. */
export function series(values: ArrayInput, options: SeriesOptions = {}): Series {
  return new Series(copyOf(toVector('series: values', values)), readOptions('series', options, RULES));
}

export function unitsOf({ timeUnit, unit, fs }: Series): Units {
  return { time: timeUnit ?? (fs === 1 ? undefined : 'time unit'), value: unit };
}

function squaresPresent(values: Float64Array): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) total += values[i] * values[i];
  return total;
}

function requireSquarable(caller: string, values: Float64Array): void {
  const [low, high] = extent(values);
  const size = Math.max(-low, high);
  if (size > LARGEST) {
    const huge = values.findIndex((value) => Math.abs(value) > LARGEST);
    throw new RangeError(
      `${caller}: sample ${huge} is ${values[huge]}, too large to square. Rescale the series, or mark the sample missing with NaN.`,
    );
  }
  if (size > 0 && size < SMALLEST)
    throw new RangeError(`${caller}: the largest sample is ${size}, too small to square. Rescale the series.`);
}

/** Views an estimator's input as a series of at least two samples, none of them infinite, and says if none is missing. */
export function inspectSeries(
  caller: string,
  input: SeriesInput,
  fs?: number,
): { source: Series; isComplete: boolean } {
  if (input instanceof Series && input.times)
    throw new RangeError(`${caller}: the times of this series are uneven. Use lombScargle.`);
  if (input instanceof Series && fs !== undefined && Math.abs(fs / input.fs - 1) > 1e-9) {
    throw new RangeError(
      `${caller}: the series has fs ${input.fs}, but the option says ${fs}. Leave the option out, or pass its values.`,
    );
  }
  const source = input instanceof Series ? input : new Series(toVector(`${caller}: the series`, input), { fs });
  const { values } = source;
  if (values.length < 2) throw new RangeError(`${caller}: expected at least 2 samples, got ${values.length}.`);
  // For the usual series, this one pass settles everything.
  const plain = sumOfSquares(values);
  const squares = Number.isNaN(plain) ? squaresPresent(values) : plain;
  if (!(squares > values.length * SMALLEST ** 2 && squares < LARGEST ** 2)) requireSquarable(caller, values);
  return { source, isComplete: !Number.isNaN(plain) };
}

export function toSeries(caller: string, input: SeriesInput, fs?: number): Series {
  return inspectSeries(caller, input, fs).source;
}

export function hasGaps(values: Float64Array): boolean {
  return Number.isNaN(sumOfSquares(values));
}

export function countMissing(values: Float64Array): number {
  if (!hasGaps(values)) return 0;
  let count = 0;
  for (let i = 0; i < values.length; i++) if (Number.isNaN(values[i])) count++;
  return count;
}

/** Views the input of an estimator that cannot handle gaps. */
export function toCompleteSeries(
  caller: string,
  input: SeriesInput,
  fs?: number,
  wayOut = 'bayesianAr, welch and lombScargle handle gaps.',
): Series {
  const { source, isComplete } = inspectSeries(caller, input, fs);
  if (isComplete) return source;
  throw new RangeError(`${caller}: sample ${source.values.findIndex(Number.isNaN)} is missing (NaN). ${wayOut}`);
}

/** Throws if all the samples that are present are equal. */
export function requireVarying(caller: string, values: Float64Array): void {
  const first = values.find((value) => !Number.isNaN(value));
  if (first === undefined) throw new RangeError(`${caller}: every sample is missing.`);
  if (!values.some((value) => Math.abs(value - first) > 0))
    throw new RangeError(`${caller}: the series is constant (every value is ${first}), so it has no spectrum.`);
}

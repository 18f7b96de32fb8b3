// From what the user passed to the standardised stretches that a model is fitted to.
import { copyOf, is, isList, sum } from '@bochner/numerics';
import { type Detrend, DETRENDS, fitTrend, removeTrend, squaresAbout, type Trend } from '../detrend.js';
import { paddingOf } from '../padding.js';
import { countMissing, isRate, requireVarying, Series, type SeriesInput, toSeries } from '../series.js';

export interface ObservationOptions {
  /** Samples per unit of time, for input that is no `Series`. Default 1. */
  fs?: number;
  /** What is removed first. The default, 'auto', is a line if that explains over half of the variance, and else the mean. */
  detrend?: Detrend | 'auto';
}

export const OBSERVATION_RULES = { fs: isRate, detrend: is.oneOf([...DETRENDS, 'auto']) };

/** A series, and what was taken off it before the fit. */
export interface SeriesSource {
  series: Series;
  trend: Trend;
}

export interface Observations {
  sources: SeriesSource[];
  /** Each series less its trend and over `scale`, from its first sample that is present to its last. */
  stretches: Float64Array[];
  scale: number;
  samples: { used: number; missing: number };
  warnings: string[];
}

const MAX_MISSING = 0.8;
const MANY_MISSING = 0.4;

/** An autoregression would have too few neighbours to learn from. */
export class TooManyGaps extends RangeError {}

function chooseTrend(values: Float64Array, detrend: Detrend | 'auto'): Trend {
  if (detrend !== 'auto') return fitTrend(values, detrend);
  const [flat, line] = [fitTrend(values, 'constant'), fitTrend(values, 'linear')];
  const left = squaresAbout(values, line) / squaresAbout(values, flat);
  // An exact line would leave only rounding, whose patterns look like peaks.
  return left < 0.5 && left > 1e-20 ? line : flat;
}

function trimmed(values: Float64Array): Float64Array {
  const isPresent = (value: number): boolean => !Number.isNaN(value);
  return values.subarray(values.findIndex(isPresent), values.findLastIndex(isPresent) + 1);
}

function isSeveral(data: unknown): data is readonly SeriesInput[] {
  return Array.isArray(data) && (data[0] instanceof Series || (isList(data[0]) && data[0].length > 1));
}

/** A copy in which the padding is missing. The step into it can hold more noise than all of a smooth signal. */
function withoutPadding(values: Float64Array): Float64Array {
  const [before, after] = paddingOf(values);
  return copyOf(values)
    .fill(NaN, 0, before)
    .fill(NaN, values.length - after);
}

/** The share that is missing between the first and the last sample of each. */
function missingShare(all: Float64Array[]): number {
  const inner = all.map(trimmed);
  return sum(Float64Array.from(inner, countMissing)) / inner.reduce((total, { length }) => total + length, 0);
}

export function observe(
  caller: string,
  data: SeriesInput | readonly SeriesInput[],
  { fs, detrend }: ObservationOptions,
  standardize = true,
): Observations {
  const all = (isSeveral(data) ? data : [data]).map((input) => toSeries(caller, input, fs));
  const unlike = all.find((series) => series.fs !== all[0].fs);
  if (unlike)
    throw new RangeError(`${caller}: the series must share one rate, but have fs ${all[0].fs} and ${unlike.fs}.`);
  const sources = all.map((series) => {
    requireVarying(caller, series.values);
    const values = withoutPadding(series.values);
    return {
      series: new Series(values, series),
      trend: chooseTrend(values, detrend ?? (standardize ? 'auto' : 'none')),
    };
  });
  const total = (count: (source: SeriesSource) => number): number => sum(Float64Array.from(sources, count));
  const absent = total(({ series }) => countMissing(series.values));
  const used = total(({ series }) => series.values.length) - absent;
  const padded = all.reduce((count, { values }) => count - countMissing(values), absent);
  const scale = standardize ? Math.sqrt(total(({ series, trend }) => squaresAbout(series.values, trend)) / used) : 1;
  if (scale === 0)
    throw new RangeError(`${caller}: the series is a straight line, so nothing is left after detrending.`);
  const missing = missingShare(sources.map(({ series }) => series.values));
  const share = `${Math.round(100 * missing)}% of the samples are missing`;
  if (missing > MAX_MISSING)
    throw new TooManyGaps(
      `${caller}: ${share}, and the limit is ${100 * MAX_MISSING}%. Pass the stretches as several series, or use lombScargle.`,
    );
  const warnings = [
    ...new Set(all.flatMap((series) => series.warnings)),
    ...(padded > 0 ? [`${padded} constant samples at the ends were taken for padding, and left out.`] : []),
    ...(missing > MANY_MISSING ? [`${share}, so the intervals may be too narrow.`] : []),
    ...((detrend ?? 'auto') === 'auto' && sources.some(({ trend }) => trend.slope !== 0)
      ? ['A linear trend was removed.']
      : []),
  ];
  const stretches = sources.map(({ series, trend }) => trimmed(removeTrend(series.values, trend, scale)));
  return {
    sources,
    stretches,
    scale,
    samples: { used, missing: absent },
    warnings,
  };
}

export function requireSamples(caller: string, { stretches }: Observations, needed: number): void {
  const fewest = stretches.reduce((least, values) => Math.min(least, values.length - countMissing(values)), Infinity);
  if (fewest < needed)
    throw new RangeError(
      `${caller}: expected at least ${needed} samples${stretches.length > 1 ? ' in each series' : ''}, got ${fewest}.`,
    );
}

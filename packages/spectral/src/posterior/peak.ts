import {
  argmax,
  interval,
  type Interval,
  is,
  linspace,
  quantiles,
  readOptions,
  type Result,
  resultOf,
} from '@bochner/numerics';
import { type Units, unitsOf } from '../series.js';
import { meanSquare } from '../detrend.js';
import { pointwiseBand } from './bands.js';
import { filtersOf } from './filters.js';
import type { Fitted } from './fitted.js';
import { findPeaks, type PeakDraws } from './peaks.js';
import { type FrequencyRange, RANGE_RULES, resolveRange } from './range.js';

/** The options of `Posterior.peak` and `Posterior.peaks`. */
export interface PeakOptions extends FrequencyRange {
  /** The probability within each interval. Default 0.95. */
  level?: number;
  /**
   * By how many dB the spectrum must fall on both sides of a maximum for it to be a peak. The default is 3, or more
   * where a long autoregression ripples by more.
   */
  prominence?: number;
}

/** A spectral peak. The intervals are conditional on its existence. */
export interface Peak extends Result<'peak'> {
  frequency: Interval;
  period: Interval;
  power: Interval;
  /** The posterior probability that the spectrum has this peak. */
  probability: number;
  level: number;
  units: Units;
}

// A swing that the record holds fewer times than this cannot be told from a trend.
const FEWEST_CYCLES = 2;
// This far below the series' variance, the spectrum of a curve without noise is rounding and prior.
const ROUNDING = 1e-8;

const RULES = { ...RANGE_RULES, level: is.probability.or(0.95), prominence: is.nonNegative };

function peakOf(
  { sources: [{ series }], warnings }: Fitted,
  level: number,
  cycles: Interval,
  power: Interval,
  probability: number,
): Peak {
  const { fs } = series;
  const frequency = { median: cycles.median * fs, lower: cycles.lower * fs, upper: cycles.upper * fs };
  const period = { median: 1 / frequency.median, lower: 1 / frequency.upper, upper: 1 / frequency.lower };
  const doubt =
    probability < 0.5 ? [`There is probably no peak here: its probability is ${probability.toFixed(2)}.`] : [];
  return {
    ...resultOf('peak', [...warnings, ...doubt]),
    frequency,
    period,
    power,
    probability,
    level,
    units: unitsOf(series),
  };
}

/** Stands for a peak that no draw has: the highest point of the median, which could be anywhere in the range. */
function absentPeak(fitted: Fitted, [low, high]: [number, number], level: number): Peak {
  const grid = linspace(low, high, 64);
  const [lower, median, upper] = pointwiseBand(filtersOf(fitted.draws, fitted.sources[0].series.fs), grid, level);
  const top = argmax(median);
  return peakOf(
    fitted,
    level,
    { median: grid[top], lower: grid[0], upper: high },
    { median: median[top], lower: lower[top], upper: upper[top] },
    0,
  );
}

function summarize(fitted: Fitted, level: number, { frequency, power }: PeakDraws): Peak {
  const [places, heights] = [frequency, power].map((values) => values.filter((_, draw) => power[draw] > 0));
  return peakOf(fitted, level, interval(places, level), interval(heights, level), heights.length / power.length);
}

/** Those more likely than not by falling power, then the others by falling probability. */
function rank(
  caller: string,
  fitted: Fitted,
  { level, prominence, ...where }: ReturnType<typeof readOptions<typeof RULES>>,
) {
  const [low, high] = resolveRange(caller, where, fitted.sources[0].series.fs);
  const slowest =
    FEWEST_CYCLES / fitted.sources.reduce((longest, { series }) => Math.max(longest, series.values.length), 0);
  if (high <= slowest)
    throw new RangeError(
      `${caller}: the series holds fewer than ${FEWEST_CYCLES} cycles of every period in this range.`,
    );
  const range: [number, number] = [Math.max(low, slowest), high];
  const [{ series, trend }] = fitted.sources;
  const floor = (ROUNDING * meanSquare(series.values, trend)) / series.fs;
  const ranked = findPeaks(
    fitted.draws,
    fitted.sources[0].series.fs,
    range,
    prominence === undefined ? undefined : 10 ** (prominence / 10),
  )
    .filter(({ power }) => power.some((value) => value > 0) && quantiles(power.filter(Boolean), [0.5])[0] > floor)
    .map((draws) => ({ draws, peak: summarize(fitted, level, draws) }))
    .sort(
      ({ peak: a }, { peak: b }) =>
        Math.min(0.5, b.probability) - Math.min(0.5, a.probability) || b.power.median - a.power.median,
    );
  return { level, range, ranked };
}

/** The highest peak of each draw or, where rivals would stretch that interval from one peak to another, the leading peak alone. */
export function highestPeak(fitted: Fitted, options: PeakOptions): Peak {
  const { level, range, ranked } = rank('peak', fitted, readOptions('peak', options, RULES));
  if (ranked.length === 0) return absentPeak(fitted, range, level);
  const [leader, ...rivals] = ranked;
  const highest = { frequency: leader.draws.frequency.slice(), power: leader.draws.power.slice() };
  for (const { draws } of rivals) {
    draws.power.forEach((power, draw) => {
      if (highest.power[draw] > 0 && power > highest.power[draw])
        [highest.frequency[draw], highest.power[draw]] = [draws.frequency[draw], power];
    });
  }
  const overtaken =
    highest.power.filter((power, draw) => power > leader.draws.power[draw]).length /
    highest.power.length /
    leader.peak.probability;
  if (overtaken < 0.49 * (1 - level)) return summarize(fitted, level, highest);
  const rivalry =
    overtaken > 0.25
      ? [`Another peak is higher than this one with probability ${overtaken.toFixed(2)}. Give a range to choose.`]
      : [];
  return { ...leader.peak, warnings: [...leader.peak.warnings, ...rivalry] };
}

export function probablePeaks(fitted: Fitted, options: PeakOptions & { minProbability?: number }): Peak[] {
  const { minProbability, ...settings } = readOptions('peaks', options, {
    ...RULES,
    minProbability: is.numberThat('a number from 0 to 1', (value) => value >= 0 && value <= 1).or(0.5),
  });
  return rank('peaks', fitted, settings)
    .ranked.map(({ peak }) => peak)
    .filter(({ probability }) => probability >= minProbability)
    .sort((a, b) => b.power.median - a.power.median);
}

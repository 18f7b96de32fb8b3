import { argmax, interval, type Interval, is, linspace, readOptions, type Result, resultOf } from '@bochner/numerics';
import { type Series, type Units, unitsOf } from '../series.js';
import { powerQuantiles } from './bands.js';
import { type Draws, filtersOf } from './filters.js';
import { findPeaks, type PeakDraws } from './peaks.js';
import { type FrequencyRange, RANGE_RULES, resolveRange } from './range.js';

export interface PeakOptions extends FrequencyRange {
  /** The probability within each interval. Default 0.95. */
  level?: number;
  /** By how many dB the spectrum must fall on both sides of a maximum for it to be a peak. Default 3: to half power. */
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

interface Fitted {
  draws: Draws;
  series: Series;
  warnings: readonly string[];
}

const RULES = { ...RANGE_RULES, level: is.probability.or(0.95), prominence: is.nonNegative.or(3) };

function peakOf(
  { series, warnings }: Fitted,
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
  const grid = linspace(Math.max(low, Math.min(high / 2, 1 / fitted.series.values.length)), high, 64);
  const [lower, median, upper] = powerQuantiles(filtersOf(fitted.draws, fitted.series.fs), grid, [
    (1 - level) / 2,
    0.5,
    (1 + level) / 2,
  ]);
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
function rank(caller: string, fitted: Fitted, options: PeakOptions) {
  const { level, prominence, ...where } = readOptions(caller, options, RULES);
  const range = resolveRange(caller, where, fitted.series.fs);
  const ranked = findPeaks(fitted.draws, fitted.series.fs, range, 10 ** (prominence / 10))
    .filter(({ power }) => power.some((value) => value > 0))
    .map((draws) => ({ draws, peak: summarize(fitted, level, draws) }))
    .sort(
      ({ peak: a }, { peak: b }) =>
        Math.min(0.5, b.probability) - Math.min(0.5, a.probability) || b.power.median - a.power.median,
    );
  return { level, range, ranked };
}

/** The highest peak of each draw or, where rivals would stretch that interval from one peak to another, the leading peak alone. */
export function highestPeak(fitted: Fitted, options: PeakOptions): Peak {
  const { level, range, ranked } = rank('peak', fitted, options);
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

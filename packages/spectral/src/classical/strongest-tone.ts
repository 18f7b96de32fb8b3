// The strongest sinusoid in unevenly spaced samples, with an interval for its frequency.
import { argmax, describe, type Interval, is, linspace, readOptions, type Result, resultOf } from '@bochner/numerics';
import { type FrequencyRange, frequenciesOf, RANGE_RULES } from '../posterior/range.js';
import { countMissing, Series } from '../series.js';
import type { Spectrum } from '../spectrum.js';
import { lombScargle } from './lomb-scargle.js';

/** One sinusoid in white noise. Each interval has the probability `level`. */
export interface Tone extends Result<'tone'> {
  frequency: Interval;
  period: Interval;
  /** The share of the variance that it explains. */
  explained: number;
  /** About how likely white noise is to give a peak as high in the range searched. */
  falseAlarm: number;
  level: number;
  units: { time?: string };
  /** The Lomb-Scargle periodogram that was searched. */
  spectrum: Spectrum;
}

const RULES = { ...RANGE_RULES, level: is.probability.or(0.95) };
const POINTS = 201;
// The grid closes in on the peak until this many of its points have weight.
const ENOUGH_POINTS = 40;
const NEGLIGIBLE = 1e-9;
const MAX_ZOOMS = 8;
const MIN_SAMPLES = 5;

/** Under one sinusoid in white noise, the posterior of the frequency is about ∝ (1 − power)^(−freedom / 2). */
function weighFrequencies(
  series: Series,
  low: number,
  high: number,
  freedom: number,
): { grid: Float64Array; weights: Float64Array; explained: number } {
  for (let zoom = 0; ; zoom++) {
    const grid = linspace(low, high, POINTS);
    const power = lombScargle(series, { frequencies: grid }).power.map((share) => Math.min(share, 1 - 1e-14));
    const explained = power[argmax(power)];
    const weights = power.map((share) => ((1 - explained) / (1 - share)) ** (freedom / 2));
    const counts = (weight: number): boolean => weight > NEGLIGIBLE;
    const [first, last] = [weights.findIndex(counts), weights.findLastIndex(counts)];
    if (last - first >= ENOUGH_POINTS || zoom === MAX_ZOOMS) return { grid, weights, explained };
    [low, high] = [grid[Math.max(0, first - 1)], grid[Math.min(POINTS - 1, last + 1)]];
  }
}

function intervalOf(grid: Float64Array, weights: Float64Array, level: number): Interval {
  let total = 0;
  const below = weights.map((weight) => (total += weight));
  const [lower, median, upper] = [(1 - level) / 2, 0.5, (1 + level) / 2].map((share) => {
    const cell = below.findIndex((sum) => sum >= share * total);
    return grid[cell] + (grid[1] - grid[0]) * (0.5 - (below[cell] - share * total) / weights[cell]);
  });
  return { median, lower, upper };
}

/** The highest peak of the Lomb-Scargle periodogram, among all frequencies or in a range. `level` defaults to 0.95. */
export function strongestTone(series: Series, options: FrequencyRange & { level?: number } = {}): Tone {
  const { level, ...where } = readOptions('strongestTone', options, RULES);
  if (!(series instanceof Series)) throw new TypeError(`strongestTone: expected a Series, got ${describe(series)}.`);
  const [from, to] = frequenciesOf('strongestTone', where);
  const count = series.values.length - countMissing(series.values);
  if (count < MIN_SAMPLES)
    throw new RangeError(`strongestTone: expected at least ${MIN_SAMPLES} samples, got ${count}.`);
  const spectrum = lombScargle(series, { frequency: [0, to] });
  const { frequency: grid, power } = spectrum;
  const first = grid.findIndex((value) => value >= from);
  if (first < 0)
    throw new RangeError(
      `strongestTone: the range must start below the frequency ${grid.at(-1)!.toPrecision(3)}, or have an end.`,
    );
  const best = grid[first + argmax(power.subarray(first))];
  const span = (series.values.length - 1) / series.fs;
  const freedom = count - 3;
  const near = weighFrequencies(
    series,
    Math.max(from, grid[0] / 2, best - 1 / span),
    Math.min(to, best + 1 / span),
    freedom,
  );
  const frequency = intervalOf(near.grid, near.weights, level);
  // Baluev's bound, for times that are spread evenly over their span.
  const single = (1 - near.explained) ** (freedom / 2);
  const width = (grid.at(-1)! - from) * span * Math.sqrt(Math.PI / 3);
  const crossings = width * single * Math.sqrt((count * near.explained) / (2 * (1 - near.explained)));
  return {
    ...resultOf('tone', spectrum.warnings),
    frequency,
    period: { median: 1 / frequency.median, lower: 1 / frequency.upper, upper: 1 / frequency.lower },
    explained: near.explained,
    falseAlarm: -Math.expm1(Math.log1p(-single) - crossings),
    level,
    units: { time: series.timeUnit },
    spectrum,
  };
}

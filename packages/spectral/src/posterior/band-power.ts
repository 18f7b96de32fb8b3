import {
  allocateShared,
  type Block,
  interval,
  type Interval,
  is,
  linspace,
  random,
  readOptions,
  type Result,
  resultOf,
  rowOf,
  type Task,
} from '@bochner/numerics';
import type { PaddedPeriodogram } from '../classical/padded-periodogram.js';
import { type Units, unitsOf } from '../series.js';
import { runTilesWhenWarm } from '../threads.js';
import { type Filters, filtersOf, inverseByDraw, lagsOf, transposedWaves } from './filters.js';
import type { Fitted } from './fitted.js';
import { type FrequencyRange, RANGE_RULES, resolveRange } from './range.js';
import { dips } from './prominence.js';
import { summitNear } from './summit.js';
import { toneMeter, toneVariance } from './tones.js';

/** The variance that a band of frequencies holds, in the series' unit squared. */
export interface BandPower extends Result<'bandPower'>, Interval {
  frequency: [number, number];
  level: number;
  units: Units;
}

export const DRAWS_PER_TILE = 50;
const NARROW_STEPS = 3;
// Below this share of the record's resolution, a peak keeps its phase for longer than the record.
const TONE_WIDTH = 0.1;

function simpson(values: Float64Array, step: number): number {
  let total = values[0] - values[values.length - 1];
  for (let i = 1; i < values.length; i += 2) total += 4 * values[i] + 2 * values[i + 1];
  return (total * step) / 3;
}

interface Band {
  filters: Filters;
  grid: Float64Array;
  waves: Block[];
  tones: PaddedPeriodogram;
  integrals: Float64Array;
}

/** A peak too narrow for the grid is taken out as a Lorentzian, whose integral is known, or as a tone. */
function integrate({ filters, grid, tones }: Band, draw: number, inverse: Float64Array, rest: Float64Array): number {
  const last = grid.length - 1;
  const step = grid[1] - grid[0];
  for (let i = 0; i <= last; i++) rest[i] = 1 / inverse[i];
  let narrow = 0;
  for (const i of [0, ...dips(inverse), last]) {
    const [left, right] = [inverse[Math.abs(i - 1)], inverse[i === last ? i - 1 : i + 1]];
    if (!(inverse[i] < left && inverse[i] <= right && left + right > inverse[i] * (2 + 1 / NARROW_STEPS ** 2)))
      continue;
    const { frequency, power, width } = summitNear(filters, draw, grid[i], step);
    if (width > NARROW_STEPS * step) continue;
    if (width < TONE_WIDTH * tones.bandwidth && frequency > 2 * tones.bandwidth) {
      const away = Math.ceil((4 * tones.bandwidth) / step);
      const noise = 1 / Math.max(inverse[Math.max(0, i - away)], inverse[Math.min(last, i + away)]);
      if (frequency >= grid[0] && frequency <= grid[last])
        narrow += toneVariance(tones, frequency, noise, random(draw, i).normal());
    } else
      narrow +=
        power * width * (Math.atan((grid[last] - frequency) / width) - Math.atan((grid[0] - frequency) / width));
    for (let j = 0; j <= last; j++) rest[j] -= power / (1 + ((grid[j] - frequency) / width) ** 2);
  }
  return Math.max(0, narrow + simpson(rest, step));
}

export const bandPowerTask: Task<Band> = {
  module: import.meta.url,
  name: 'bandPowerTask',
  run(band, tile) {
    const first = tile * DRAWS_PER_TILE;
    const inverse = inverseByDraw(band.filters, band.waves, first, DRAWS_PER_TILE);
    const rest = new Float64Array(band.grid.length);
    for (let row = 0; row < inverse.rows; row++)
      band.integrals[first + row] = integrate(band, first + row, rowOf(inverse, row), rest);
  },
};

export function bandPowerOf(
  { draws, sources: [source], warnings }: Fitted,
  options: FrequencyRange & { level?: number },
): BandPower {
  const { level, ...where } = readOptions('bandPower', options, { ...RANGE_RULES, level: is.probability.or(0.95) });
  const { series } = source;
  const [low, high] = resolveRange('bandPower', where, series.fs);
  // With a rate of 1 the density is per cycle per sample, as the grid is.
  const filters = filtersOf(draws, 1);
  const grid = linspace(low, high, 2 * Math.max(256, Math.ceil(16 * lagsOf(filters) * (high - low))) + 1);
  const integrals = allocateShared(draws.variance.length);
  runTilesWhenWarm(
    bandPowerTask,
    { filters, grid, waves: transposedWaves(filters, grid), tones: toneMeter(source), integrals },
    {
      label: 'Band power',
      tiles: Math.ceil(integrals.length / DRAWS_PER_TILE),
      nanoseconds: grid.length * integrals.length * (8 + 0.06 * lagsOf(filters)),
    },
  );
  return {
    ...resultOf('bandPower', warnings),
    ...interval(integrals, level),
    frequency: [low * series.fs, high * series.fs],
    level,
    units: unitsOf(series),
  };
}

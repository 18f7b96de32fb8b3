// The median spectrum proposes peaks and divides the axis among them. Each draw then votes: it has a peak there or not.
import {
  allocateShared,
  argmax,
  block,
  type Block,
  linspace,
  rowOf,
  rowsOf,
  runTiles,
  type Task,
  transpose,
} from '@bochner/numerics';
import { powerQuantiles } from './bands.js';
import { type Draws, type Filters, filtersOf, inversePower, inversePowerAt, wavesOf } from './filters.js';
import { dips, isProminent } from './prominence.js';

const DRAWS_PER_TILE = 50;
const DRAWS_FOR_MEDIAN = 401;
const NEWTON_STEPS = 6;

/** Indices into the grid of frequencies, both included. */
type Basin = [number, number];

interface Search {
  filters: Filters;
  grid: Float64Array;
  /** Transposed. */
  waves: Block[];
  basins: Basin[];
  depth: number;
  /** One row for each draw and one column for each basin. The power is 0 where a draw has no peak. */
  frequency: Block;
  power: Block;
}

/** The frequency and power of the peak within one grid step of `start`, however narrow it is. */
function refine(filters: Filters, draw: number, start: number, step: number): [number, number] {
  let frequency = start;
  for (let round = 1; ; round++) {
    const [value, slope, curvature] = inversePowerAt(filters, draw, frequency);
    if (round === NEWTON_STEPS || curvature <= 0 || slope * slope < 1e-8 * value * curvature)
      return [frequency, 1 / value];
    frequency = Math.min(start + 0.99 * step, Math.max(start - 0.99 * step, frequency - slope / curvature));
  }
}

export const peaksTask: Task<Search> = {
  module: import.meta.url,
  name: 'peaksTask',
  run({ filters, grid, waves, basins, depth, frequency, power }, tile) {
    const inverse = inversePower(waves.map((wave) => [rowsOf(filters, tile * DRAWS_PER_TILE, DRAWS_PER_TILE), wave]));
    for (let row = 0; row < inverse.rows; row++) {
      const draw = tile * DRAWS_PER_TILE + row;
      const curve = rowOf(inverse, row);
      const [frequencies, powers] = [rowOf(frequency, draw), rowOf(power, draw)];
      for (const dip of dips(curve)) {
        const basin = basins.findIndex(([first, last]) => dip >= first && dip <= last);
        if (basin < 0 || !isProminent(curve, dip, depth)) continue;
        const [place, height] = refine(filters, draw, grid[dip], grid[1]);
        if (height > powers[basin]) [frequencies[basin], powers[basin]] = [place, height];
      }
    }
  },
};

function basinsOf(inverseMedian: Float64Array, depth: number, [first, last]: Basin): Basin[] {
  const peaks = dips(inverseMedian).filter((dip) => isProminent(inverseMedian, dip, Math.sqrt(depth)));
  const valley = (from: number, to: number): number => from + argmax(inverseMedian.subarray(from, to + 1));
  const edges = [0, ...peaks, inverseMedian.length - 1];
  const basins = peaks
    .map((peak, index): Basin => [
      Math.max(first, valley(edges[index], peak)),
      Math.min(last, valley(peak, edges[index + 2])),
    ])
    .filter((_, index) => peaks[index] >= first && peaks[index] <= last);
  return basins.length > 0 ? basins : [[first, last]];
}

/** Where each draw has one of the peaks, in cycles per sample, and how high. The power is 0 in a draw without it. */
export interface PeakDraws {
  frequency: Float64Array;
  power: Float64Array;
}

/** The peaks between two frequencies (in cycles per sample) that stand out by the factor `depth`. */
export function findPeaks(
  draws: Draws,
  fs: number,
  [low, high]: readonly [number, number],
  depth: number,
): PeakDraws[] {
  const filters = filtersOf(draws, fs);
  const grid = linspace(0, 0.5, Math.max(1024, 12 * filters.columns) + 1);
  const [median] = powerQuantiles(filtersOf(draws, fs, Math.min(filters.rows, DRAWS_FOR_MEDIAN)), grid, [0.5]);
  const basins = basinsOf(
    median.map((value) => 1 / value),
    depth,
    [Math.floor(low / grid[1]), Math.ceil(high / grid[1])],
  );
  const [frequency, power] = [0, 0].map(() =>
    block(filters.rows, basins.length, allocateShared(filters.rows * basins.length)),
  );
  runTiles(
    peaksTask,
    {
      filters,
      grid,
      waves: wavesOf(grid, filters.columns).map((wave) => transpose(wave)),
      basins,
      depth,
      frequency,
      power,
    },
    {
      label: 'Finding peaks',
      tiles: Math.ceil(filters.rows / DRAWS_PER_TILE),
      nanoseconds: grid.length * filters.rows * (3 + 0.1 * filters.columns),
    },
  );
  const [frequencyByBasin, powerByBasin] = [transpose(frequency), transpose(power)];
  return basins.map((_, basin) => {
    const [frequencies, powers] = [rowOf(frequencyByBasin, basin), rowOf(powerByBasin, basin)];
    return {
      frequency: frequencies,
      power: powers.map((value, draw) => (frequencies[draw] >= low && frequencies[draw] <= high ? value : 0)),
    };
  });
}

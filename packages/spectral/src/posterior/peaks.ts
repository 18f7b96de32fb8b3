// The median spectrum proposes peaks and divides the axis among them. Each draw then votes: it has a peak there or not.
import { argmax, type Block, linspace, quantiles, rowOf, sharedBlock, type Task, transpose } from '@bochner/numerics';
import { runTilesWhenWarm } from '../threads.js';
import { powerQuantiles } from './bands.js';
import { type ArmaDraws, type Filters, filtersOf, inverseByDraw, lagsOf, transposedWaves } from './filters.js';
import { dips, isProminent } from './prominence.js';
import { summitNear } from './summit.js';

const DRAWS_PER_TILE = 50;
const ONE_DEVIATION = 0.8413;
const RIPPLE_FACTOR = 2.8;
const DRAWS_FOR_MEDIAN = 401;

/** Indices into the grid of frequencies, both included. */
type Basin = [number, number];

interface Search {
  filters: Filters;
  grid: Float64Array;
  waves: Block[];
  basins: Basin[];
  depth: number;
  /** One row for each draw and one column for each basin. The power is 0 where a draw has no peak. */
  frequency: Block;
  power: Block;
}

export const peaksTask: Task<Search> = {
  module: import.meta.url,
  name: 'peaksTask',
  run({ filters, grid, waves, basins, depth, frequency, power }, tile) {
    const inverse = inverseByDraw(filters, waves, tile * DRAWS_PER_TILE, DRAWS_PER_TILE);
    for (let row = 0; row < inverse.rows; row++) {
      const draw = tile * DRAWS_PER_TILE + row;
      const curve = rowOf(inverse, row);
      const [frequencies, powers] = [rowOf(frequency, draw), rowOf(power, draw)];
      for (const dip of dips(curve)) {
        const basin = basins.findIndex(([first, last]) => dip >= first && dip <= last);
        if (basin < 0 || !isProminent(curve, dip, depth)) continue;
        const { frequency: place, power: height } = summitNear(filters, draw, grid[dip], grid[1]);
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

/**
 * A long autoregression ripples where the true spectrum is smooth. The deepest of many ripples grows with their
 * posterior spread and the logarithm of their number, and a peak must stand out by more. The factor is from simulations.
 */
function rippleDepth(median: Float64Array, upper: Float64Array, sample: Block): number {
  const [spread] = quantiles(
    upper.map((value, index) => value / median[index]),
    [0.5],
  );
  let ripples = 0;
  for (let row = 0; row < sample.rows; row++) ripples += dips(rowOf(sample, row)).length / sample.rows;
  return spread ** (RIPPLE_FACTOR * Math.log(Math.max(1, ripples / 3)));
}

/**
 * The peaks between two frequencies (in cycles per sample) that stand out by the factor `given`, or by default to half
 * power and above the ripples.
 */
export function findPeaks(
  draws: ArmaDraws,
  fs: number,
  [low, high]: readonly [number, number],
  given?: number,
): PeakDraws[] {
  const filters = filtersOf(draws, fs);
  const grid = linspace(0, 0.5, Math.max(1024, 8 * lagsOf(filters)) + 1);
  const [median, upper] = powerQuantiles(filtersOf(draws, fs, DRAWS_FOR_MEDIAN), grid, [0.5, ONE_DEVIATION]);
  const waves = transposedWaves(filters, grid);
  const depth =
    given ??
    Math.max(
      2,
      rippleDepth(median, upper, inverseByDraw(filtersOf(draws, fs, DRAWS_PER_TILE), waves, 0, DRAWS_PER_TILE)),
    );
  const basins = basinsOf(
    median.map((value) => 1 / value),
    depth,
    [Math.floor(low / grid[1]), Math.ceil(high / grid[1])],
  );
  const [frequency, power] = [0, 0].map(() => sharedBlock(draws.variance.length, basins.length));
  runTilesWhenWarm(
    peaksTask,
    {
      filters,
      grid,
      waves,
      basins,
      depth,
      frequency,
      power,
    },
    {
      label: 'Finding peaks',
      tiles: Math.ceil(draws.variance.length / DRAWS_PER_TILE),
      nanoseconds: grid.length * draws.variance.length * (3 + 0.1 * lagsOf(filters)),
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

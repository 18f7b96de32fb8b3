import {
  allocateShared,
  type Block,
  checkpoint,
  quantiles,
  random,
  rowQuantiles,
  tabulate,
  type Task,
  transpose,
} from '@bochner/numerics';
import { runTilesWhenWarm } from '../threads.js';
import { type Filters, inverseByFrequency, lagsOf, raiseStretches } from './filters.js';

const FREQUENCIES_PER_TILE = 16;

interface Bands {
  transposed: Block[];
  frequencies: Float64Array;
  probabilities: readonly number[];
  curves: Float64Array[];
}

function frequenciesOf(all: Float64Array, tile: number): Float64Array {
  return all.subarray(tile * FREQUENCIES_PER_TILE, (tile + 1) * FREQUENCIES_PER_TILE);
}

export const bandsTask: Task<Bands> = {
  module: import.meta.url,
  name: 'bandsTask',
  run({ transposed, frequencies, probabilities, curves }, tile) {
    const inverse = inverseByFrequency(transposed, frequenciesOf(frequencies, tile));
    const mirrored = probabilities.map((probability) => 1 - probability);
    rowQuantiles(inverse, mirrored).forEach((values, index) =>
      curves[index].set(
        values.map((value) => 1 / value),
        tile * FREQUENCIES_PER_TILE,
      ),
    );
  },
};

/** For each probability, that quantile of the spectrum at each frequency (in cycles per sample). */
export function powerQuantiles(
  filters: Filters,
  frequencies: Float64Array,
  probabilities: readonly number[],
): Float64Array[] {
  const curves = probabilities.map(() => allocateShared(frequencies.length));
  runTilesWhenWarm(
    bandsTask,
    { transposed: filters.map((filter) => transpose(filter)), frequencies, probabilities, curves },
    {
      label: 'Posterior spectrum',
      tiles: Math.ceil(frequencies.length / FREQUENCIES_PER_TILE),
      nanoseconds: frequencies.length * filters[0].rows * (2 + 0.03 * lagsOf(filters)),
    },
  );
  return curves.map((curve) => curve.slice());
}

/** The lower edge, the median and the upper edge. */
export function pointwiseBand(filters: Filters, frequencies: Float64Array, level: number): Float64Array[] {
  return powerQuantiles(filters, frequencies, [(1 - level) / 2, 0.5, (1 + level) / 2]);
}

// The shape of the simultaneous band: a pointwise one, far enough out to follow the heavy tails near a peak.
export const SHAPE_LEVEL = 0.99;

/** For each level, that shape stretched in dB about the median until it holds that fraction of the draws whole. */
export function stretchedEdges(
  filters: Filters,
  frequencies: Float64Array,
  [lower, median, upper]: Float64Array[],
  levels: readonly number[],
): Float64Array[][] {
  const transposed = filters.map((filter) => transpose(filter));
  const stretches = new Float64Array(filters[0].rows);
  // Each tile spans the whole axis, so that the first few find nearly the farthest distances.
  const tiles = Math.ceil(frequencies.length / FREQUENCIES_PER_TILE);
  for (const tile of random().permutation(tiles)) {
    checkpoint();
    const [own, ...band] = [frequencies, lower, median, upper].map((values) =>
      tabulate(Math.ceil((values.length - tile) / tiles), (at) => values[tile + at * tiles]),
    );
    raiseStretches(transposed, own, band, stretches);
  }
  return quantiles(stretches, levels).map((stretch) =>
    [lower, upper].map((edge) => edge.map((value, at) => median[at] * (value / median[at]) ** stretch)),
  );
}

/** The lower edge, the median and the upper edge. */
export function simultaneousBand(filters: Filters, frequencies: Float64Array, level: number): Float64Array[] {
  const shape = pointwiseBand(filters, frequencies, SHAPE_LEVEL);
  const [[lower, upper]] = stretchedEdges(filters, frequencies, shape, [level]);
  return [lower, shape[1], upper];
}

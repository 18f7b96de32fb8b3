import { allocateShared, rowQuantiles, runTiles, type Task, transpose, type Block } from '@bochner/numerics';
import { type Filters, inversePower, wavesOf } from './filters.js';

const FREQUENCIES_PER_TILE = 16;

interface Bands {
  transposed: Block;
  frequencies: Float64Array;
  probabilities: readonly number[];
  curves: Float64Array[];
}

export const bandsTask: Task<Bands> = {
  module: import.meta.url,
  name: 'bandsTask',
  run({ transposed, frequencies, probabilities, curves }, tile) {
    const first = tile * FREQUENCIES_PER_TILE;
    const waves = wavesOf(frequencies.subarray(first, first + FREQUENCIES_PER_TILE), transposed.rows);
    const inverse = inversePower(waves.map((wave) => [wave, transposed]));
    const mirrored = probabilities.map((probability) => 1 - probability);
    rowQuantiles(inverse, mirrored).forEach((values, index) =>
      curves[index].set(
        values.map((value) => 1 / value),
        first,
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
  runTiles(
    bandsTask,
    { transposed: transpose(filters), frequencies, probabilities, curves },
    {
      label: 'Posterior spectrum',
      tiles: Math.ceil(frequencies.length / FREQUENCIES_PER_TILE),
      nanoseconds: frequencies.length * filters.rows * (2 + 0.06 * filters.columns),
    },
  );
  return curves.map((curve) => curve.slice());
}

import { binaries } from '../generated/select.js';
import { block, type Block, rowOf } from '../linalg/block.js';
import { SimdModule } from '../simd.js';

const simd = new SimdModule<{
  select(values: number, count: number, ranks: number, rankCount: number, selected: number, bins: number): void;
}>(binaries);

/** For each probability, that quantile of every row, interpolated linearly as NumPy does. No value may be NaN. */
export function rowQuantiles(matrix: Block, probabilities: readonly number[]): Float64Array[] {
  const positions = probabilities.map((probability) => probability * (matrix.columns - 1));
  const wanted = positions.flatMap((position) => [Math.floor(position), Math.ceil(position)]).sort((a, b) => a - b);
  const neighbours = positions.map((position) => [
    wanted.indexOf(Math.floor(position)),
    wanted.indexOf(Math.ceil(position)),
  ]);
  const [values, bins, ranks, selected] = simd.scratch(
    matrix.columns,
    Math.ceil(matrix.columns / 8),
    wanted.length,
    wanted.length,
  );
  ranks.set(wanted);
  const results = probabilities.map(() => new Float64Array(matrix.rows));
  for (let row = 0; row < matrix.rows; row++) {
    values.set(rowOf(matrix, row));
    simd.functions.select(
      values.byteOffset,
      values.length,
      ranks.byteOffset,
      ranks.length,
      selected.byteOffset,
      bins.byteOffset,
    );
    for (let index = 0; index < results.length; index++) {
      const below = selected[neighbours[index][0]];
      const above = selected[neighbours[index][1]];
      results[index][row] = below === above ? below : below + (positions[index] % 1) * (above - below);
    }
  }
  return results;
}

export function quantiles(values: Float64Array, probabilities: readonly number[]): number[] {
  return rowQuantiles(block(1, values.length, values), probabilities).map(([quantile]) => quantile);
}

/** A median with an equal-tailed interval. */
export interface Interval {
  median: number;
  lower: number;
  upper: number;
}

/** The median of `draws`, and the interval that holds the central fraction `level` of them. */
export function interval(draws: Float64Array, level: number): Interval {
  const [lower, median, upper] = quantiles(draws, [(1 - level) / 2, 0.5, (1 + level) / 2]);
  return { median, lower, upper };
}

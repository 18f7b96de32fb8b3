import {
  allocate,
  type ArrayInput,
  blockOf,
  describe,
  dot,
  Examples,
  type Filling,
  fillRows,
  is,
  type NDArray,
  readOptions,
  type Result,
  resultOf,
  rowOf,
  rowsOfTile,
  sum,
  sumOfSquares,
  type Task,
  toExamples,
} from '@bochner/numerics';

/**
 * 'standard' gives each column mean 0 and variance 1, and 'range' puts it from 0 to 1. 'sphere' is 'standard', and
 * then gives each row the norm √columns.
 */
export type ScalingMethod = 'standard' | 'range' | 'sphere';

/** Each column becomes (value − offset)/spread. */
export interface Scaling extends Result<'scaling'> {
  method: ScalingMethod;
  offset: Float64Array;
  spread: Float64Array;
}

export const isScalingMethod = is.oneOf<ScalingMethod>(['standard', 'range', 'sphere']);

// The squares of less lose digits.
const LEAST_SPREAD = 1e-150;
const BLOCK_ROWS = 32;

/** Of finite `x`. */
export function scalingOf(x: NDArray, method: ScalingMethod): Scaling {
  const { data, rows, columns } = blockOf(x);
  const [low, high] = [data.slice(0, columns), data.slice(0, columns)];
  const [centre, squares] = [new Float64Array(columns), new Float64Array(columns)];
  // Each block of rows is summed about its first, which a large offset does not spoil, and joined to those before it.
  for (let top = 0; top < rows; top += BLOCK_ROWS) {
    const count = Math.min(BLOCK_ROWS, rows - top);
    const end = (top + count) * columns;
    for (let column = 0; column < columns; column++) {
      const first = top * columns + column;
      const origin = data[first];
      let total = 0;
      let own = 0;
      let least = low[column];
      let most = high[column];
      for (let at = first; at < end; at += columns) {
        const value = data[at];
        total += value - origin;
        own += (value - origin) * (value - origin);
        if (value < least) least = value;
        if (value > most) most = value;
      }
      const step = origin - centre[column] + total / count;
      centre[column] += step * (count / (top + count));
      squares[column] += own - (total / count) * total + (top > 0 ? (step * step * top * count) / (top + count) : 0);
      low[column] = least;
      high[column] = most;
    }
  }
  const spread = squares.map((total, column) => {
    const range = high[column] - low[column];
    // Values that differ by rounding alone are constant.
    if (range < Infinity && range <= 4 * Number.EPSILON * Math.abs(centre[column])) return 1;
    return method === 'range' ? range : Math.sqrt(total / rows);
  });
  const bad = spread.findIndex((value) => !(value > (method === 'range' ? 0 : LEAST_SPREAD) && value < Infinity));
  if (bad >= 0)
    throw new RangeError(`fitScaling: column ${bad} of x is too large or too small to square. Change its unit.`);
  return { ...resultOf('scaling'), method, offset: method === 'range' ? low : centre, spread };
}

/** Learns a scaling from the training inputs `x`. A constant column is only shifted. The default `method` is 'standard'. */
export function fitScaling(x: ArrayInput, options: { method?: ScalingMethod } = {}): Scaling {
  const { method } = readOptions('fitScaling', options, { method: isScalingMethod.or('standard') });
  return scalingOf(toExamples('fitScaling: x', x), method);
}

export const scaleTile: Task<Filling & { from: Float64Array; scaling: Scaling }> = {
  module: import.meta.url,
  name: 'scaleTile',
  run(input, tile) {
    const [{ from, into }, { method, offset, spread }] = [input, input.scaling];
    const [{ data, columns }, [first, end]] = [into, rowsOfTile(input, tile)];
    for (let row = first, at = first * columns; row < end; row++) {
      for (let column = 0; column < columns; column++, at++) data[at] = (from[at] - offset[column]) / spread[column];
      if (method !== 'sphere') continue;
      const values = rowOf(into, row);
      const squares = dot(values, values);
      const stretch = squares < Infinity ? Math.sqrt(columns / (squares || 1)) : NaN;
      for (let column = 0; column < columns; column++) values[column] *= stretch;
    }
  },
};

/** `into` may be `x` itself. */
export function scaleInto(into: NDArray, x: NDArray, scaling: Scaling): void {
  fillRows(scaleTile, { from: x.data, scaling }, blockOf(into), [x.data]);
  if (!Number.isFinite(sumOfSquares(into.data)) && !Number.isFinite(sum(into.data)))
    throw new RangeError('applyScaling: x is too large for this scaling. Give it the unit of the training inputs.');
}

/** A copy of `x`, scaled as the training inputs were. */
export function applyScaling(x: ArrayInput, scaling: Scaling): Examples {
  if (scaling?.kind !== 'scaling')
    throw new TypeError(`applyScaling: expected the scaling of fitScaling or split, got ${describe(scaling)}.`);
  const inputs = toExamples('applyScaling: x', x);
  const [{ columns }, { length }] = [blockOf(inputs), scaling.offset];
  if (columns !== length)
    throw new RangeError(`applyScaling: the scaling is for ${length} columns, got ${columns}. Give one example a row.`);
  const scaled = new Examples(allocate(inputs.data.length), inputs.shape, inputs.labels);
  scaleInto(scaled, inputs, scaling);
  return scaled;
}

import {
  allocate,
  type ArrayInput,
  blockOf,
  describe,
  Examples,
  is,
  type NDArray,
  readOptions,
  type Result,
  resultOf,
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

/** Of finite `x`. */
export function scalingOf(x: NDArray, method: ScalingMethod): Scaling {
  const { data, rows, columns } = blockOf(x);
  const [low, high] = [data.slice(0, columns), data.slice(0, columns)];
  const [centre, squares] = [new Float64Array(columns), new Float64Array(columns)];
  // Welford's update, which a large offset does not spoil.
  for (let row = 0, at = 0; row < rows; row++) {
    const weight = 1 / (row + 1);
    for (let column = 0; column < columns; column++) {
      const value = data[at++];
      const step = value - centre[column];
      centre[column] += weight * step;
      squares[column] += step * (value - centre[column]);
      if (value < low[column]) low[column] = value;
      if (value > high[column]) high[column] = value;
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

/** `into` may be the values of `x` themselves. */
export function scaleInto(into: Float64Array, x: NDArray, { method, offset, spread }: Scaling): void {
  const { data, rows, columns } = blockOf(x);
  for (let row = 0, at = 0; row < rows; row++, at += columns) {
    let squares = 0;
    for (let column = 0; column < columns; column++) {
      const value = (data[at + column] - offset[column]) / spread[column];
      into[at + column] = value;
      squares += value * value;
    }
    if (!(squares < Infinity))
      throw new RangeError(
        `applyScaling: row ${row} of x is too large for this scaling. Give it the unit of the training inputs.`,
      );
    if (method !== 'sphere') continue;
    const stretch = Math.sqrt(columns / (squares || 1));
    for (let column = 0; column < columns; column++) into[at + column] *= stretch;
  }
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
  scaleInto(scaled.data, inputs, scaling);
  return scaled;
}

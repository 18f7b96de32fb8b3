import {
  allocate,
  type ArrayInput,
  blockOf,
  describe,
  dot,
  Examples,
  is,
  readOptions,
  type Result,
  resultOf,
  rowOf,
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

/** Learns a scaling from the training inputs `x`. A constant column is only shifted. The default `method` is 'standard'. */
export function fitScaling(x: ArrayInput, options: { method?: ScalingMethod } = {}): Scaling {
  const { method } = readOptions('fitScaling', options, { method: isScalingMethod.or('standard') });
  const { data, rows, columns } = blockOf(toExamples('fitScaling: x', x));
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
    if (range <= 4 * Number.EPSILON * Math.abs(centre[column])) return 1;
    return method === 'range' ? range : Math.sqrt(total / rows);
  });
  const bad = spread.findIndex((value) => !(value > 0 && value < Infinity));
  if (bad >= 0)
    throw new RangeError(`fitScaling: column ${bad} of x is too large or too small to square. Change its unit.`);
  return { ...resultOf('scaling'), method, offset: method === 'range' ? low : centre, spread };
}

/** A copy of `x`, scaled as the training inputs were. */
export function applyScaling(x: ArrayInput, scaling: Scaling): Examples {
  if (scaling?.kind !== 'scaling')
    throw new TypeError(`applyScaling: expected the scaling of fitScaling or split, got ${describe(scaling)}.`);
  const { method, offset, spread } = scaling;
  const inputs = toExamples('applyScaling: x', x);
  const { data, rows, columns } = blockOf(inputs);
  if (columns !== offset.length)
    throw new RangeError(
      `applyScaling: the scaling is for ${offset.length} columns, got ${columns}. Give one example a row.`,
    );
  const scaled = new Examples(allocate(data.length), inputs.shape, inputs.labels);
  const target = blockOf(scaled);
  for (let row = 0; row < rows; row++) {
    const values = rowOf(target, row);
    for (let column = 0; column < columns; column++)
      values[column] = (data[row * columns + column] - offset[column]) / spread[column];
    if (method !== 'sphere') continue;
    const stretch = Math.sqrt(columns / (dot(values, values) || 1));
    for (let column = 0; column < columns; column++) values[column] *= stretch;
  }
  return scaled;
}

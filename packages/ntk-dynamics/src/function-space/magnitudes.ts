import { dot, extent } from '@bochner/numerics';

/** Gives `result` back, unless float64 could not hold it. */
export function inRange<Values extends number | Float64Array>(name: string, result: Values): Values {
  if (typeof result === 'number' ? Number.isFinite(result) : result.every(Number.isFinite)) return result;
  throw new RangeError(`${name} overflows. Scale the inputs down.`);
}

export function largestOf(values: Float64Array): number {
  return Math.max(...extent(values).map(Math.abs));
}

/** The Euclidean length, also where its square would overflow or underflow. */
export function lengthOf(vector: Float64Array): number {
  const unit = largestOf(vector) || 1;
  const scaled = vector.map((entry) => entry / unit);
  return unit * Math.sqrt(dot(scaled, scaled));
}

export function distanceBetween(a: Float64Array, b: Float64Array): number {
  return lengthOf(a.map((entry, index) => entry - b[index]));
}

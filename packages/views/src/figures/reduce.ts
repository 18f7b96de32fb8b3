import type { Values } from '../figure.js';

const MAX_POINTS = 2000;

export function rounded(values: ArrayLike<number>, digits = 5): Values {
  return Array.from(values, (value) => (Number.isFinite(value) ? Number(value.toPrecision(digits)) : null));
}

/** The indices to draw of a long curve: the lowest and highest point of each stretch, so that narrow peaks survive. */
function keptIndices(y: Float64Array): number[] {
  if (y.length <= MAX_POINTS) return Array.from(y.keys());
  const kept = new Set([0]);
  const stretch = Math.ceil((2 * y.length) / MAX_POINTS);
  for (let start = 0; start < y.length; start += stretch) {
    let [low, high] = [start, start];
    for (let i = start; i < Math.min(y.length, start + stretch); i++) {
      if (y[i] < y[low] || Number.isNaN(y[low])) low = i;
      if (y[i] > y[high] || Number.isNaN(y[high])) high = i;
    }
    kept.add(Math.min(low, high)).add(Math.max(low, high));
  }
  return [...kept.add(y.length - 1)];
}

export interface Curve {
  x: Float64Array;
  y: Float64Array;
  lower?: Float64Array;
  upper?: Float64Array;
}

/** A curve small enough to store. If points had to go, a note in `notes` says so. */
export function storedCurve(
  label: string,
  { x, y, lower, upper }: Curve,
  notes: string[],
): { x: Values; y: Values; lower?: Values; upper?: Values } {
  const kept = keptIndices(y);
  if (kept.length < y.length)
    notes.push(`${label} is reduced from ${y.length} to ${kept.length} points, keeping its extremes.`);
  const pick = (values: Float64Array, digits?: number): Values =>
    rounded(
      kept.map((index) => values[index]),
      digits,
    );
  // The positions need enough digits to tell neighbours apart.
  const span = Math.abs(x[x.length - 1] - x[0]) || 1;
  const xDigits = Math.min(
    15,
    2 + Math.ceil(Math.log10((x.length * Math.max(Math.abs(x[0]), Math.abs(x[x.length - 1]), span)) / span)),
  );
  return { x: pick(x, Math.max(5, xDigits)), y: pick(y), lower: lower && pick(lower), upper: upper && pick(upper) };
}

import { describe } from '../options.js';

const MAX_COUNT = 2 ** 28;

export function dot(a: Float64Array, b: Float64Array): number {
  const { length } = a;
  let total = 0;
  let i = 0;
  for (; i < length % 4; i++) total += a[i] * b[i];
  for (; i < length; i += 4) total += a[i] * b[i] + a[i + 1] * b[i + 1] + (a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]);
  return total;
}

export function squaredDistance(a: Float64Array, b: Float64Array): number {
  const { length } = a;
  let total = 0;
  let i = 0;
  for (; i < length % 4; i++) total += (a[i] - b[i]) ** 2;
  for (; i < length; i += 4) {
    const p = a[i] - b[i];
    const q = a[i + 1] - b[i + 1];
    const r = a[i + 2] - b[i + 2];
    const s = a[i + 3] - b[i + 3];
    total += p * p + q * q + (r * r + s * s);
  }
  return total;
}

export function sum(values: Float64Array): number {
  const { length } = values;
  let total = 0;
  let i = 0;
  for (; i < length % 4; i++) total += values[i];
  for (; i < length; i += 4) total += values[i] + values[i + 1] + (values[i + 2] + values[i + 3]);
  return total;
}

export function mean(values: Float64Array): number {
  return sum(values) / values.length;
}

/** target += scale · source. */
export function addScaled(target: Float64Array, scale: number, source: Float64Array): void {
  for (let i = 0; i < source.length; i++) target[i] += scale * source[i];
}

/** The smallest and largest value, passing over NaN. */
export function extent(values: ArrayLike<number>): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** Probabilities in proportion to e^(sharpness · score). */
export function softmax(scores: Float64Array, sharpness = 1): Float64Array {
  const [, top] = extent(scores);
  const weights = scores.map((score) => Math.exp(sharpness * (score - top)));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/** The index of the first largest value. */
export function argmax(values: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < values.length; i++) if (values[i] > values[best]) best = i;
  return best;
}

/** The vector whose entries are `entry(0)`, …, `entry(length − 1)`. */
export function tabulate(length: number, entry: (index: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = entry(i);
  return values;
}

/** `count` evenly spaced numbers from `from` to `to`, both included. */
export function linspace(from: number, to: number, count: number): Float64Array {
  if (!Number.isInteger(count) || count < 0 || count > MAX_COUNT)
    throw new RangeError(`linspace: count must be a whole number from 0 to ${MAX_COUNT}, got ${describe(count)}.`);
  if (![from, to, (to - from) * count].every(Number.isFinite))
    throw new RangeError(`linspace: the ends must be finite and far from overflow, got ${describe([from, to])}.`);
  const values = new Float64Array(count);
  for (let index = 1; index < count - 1; index++) values[index] = from + ((to - from) * index) / (count - 1);
  return values.fill(to, -1).fill(from, 0, 1);
}

/** At most `most` of `count` indices, one from each equal stretch. Not by a fixed stride, which would alias with data that take turns. */
export function spreadOver(count: number, most = count): Float64Array {
  const taken = Math.min(count, most);
  const edge = (index: number): number => Math.floor((index * count) / taken);
  const goldenOffset = (index: number): number => (0.5 + (index * (Math.sqrt(5) - 1)) / 2) % 1;
  return tabulate(taken, (index) => edge(index) + Math.floor(goldenOffset(index) * (edge(index + 1) - edge(index))));
}

// Which points of a long curve to keep.
import { extent, spreadOver, tabulate } from '@bochner/numerics';

const MAX_POINTS = 2500;
// For all the curves of a figure together, which keeps its output under 1 MB.
const TOTAL_POINTS = 8000;
const LEAST_POINTS = 100;

/** The most points that each of the curves with these lengths may keep. */
export function pointsForEach(lengths: number[]): number {
  let most = MAX_POINTS;
  const total = (): number => lengths.reduce((sum, length) => sum + Math.min(length, most), 0);
  while (most > LEAST_POINTS && total() > TOTAL_POINTS) most -= LEAST_POINTS / 2;
  return most;
}

export function pick(values: Float64Array, indices: ArrayLike<number>): Float64Array {
  return tabulate(indices.length, (place) => values[indices[place]]);
}

/** Collects which curves were reduced, to say so in one note. */
export class Reductions {
  readonly #curves: { label: string; from: number; to: number }[] = [];

  add(label: string, from: number, to: number): void {
    if (to < from) this.#curves.push({ label, from, to });
  }

  notes(): string[] {
    const labels = [...new Set(this.#curves.map(({ label }) => label))];
    if (labels.length === 0) return [];
    const [from, to] = (['from', 'to'] as const).map((end) => extent(this.#curves.map((curve) => curve[end])));
    const written = (count: number): string => count.toLocaleString('en');
    const subject = labels.length === 1 ? labels[0] : 'Each long curve';
    const [before, after] = [
      `${from[0] < from[1] ? 'up to ' : ''}${written(from[1])}`,
      `${to[0] < to[1] ? 'at most ' : ''}${written(to[1])}`,
    ];
    return [`${subject} is reduced from ${before} to ${after} points, keeping its extremes.`];
  }
}

/**
 * The lowest and highest point of each stretch, so that narrow peaks survive. Given the positions `logX`, the stretches
 * are equal on a log axis.
 */
export function keptIndices(y: Float64Array, most: number, logX?: Float64Array): number[] {
  if (y.length <= most) return Array.from(y.keys());
  const kept = new Set([0]);
  const stretches = Math.floor(most / 2) - 1;
  const factor = logX && (logX.at(-1)! / (logX.find((x) => x > 0) ?? NaN)) ** (1 / stretches);
  for (let start = 0, end = 0; start < y.length; start = end) {
    if (logX && factor) for (end++; end < y.length && logX[end] <= factor * logX[start];) end++;
    else end = Math.min(y.length, start + Math.ceil(y.length / stretches));
    let [low, high] = [start, start];
    for (let i = start; i < end; i++) {
      if (y[i] < y[low] || !Number.isFinite(y[low])) low = i;
      if (y[i] > y[high] || !Number.isFinite(y[high])) high = i;
    }
    kept.add(Math.min(low, high)).add(Math.max(low, high));
  }
  return [...kept.add(y.length - 1)];
}

/** An even share of scattered points, with the first, the last and the outermost. */
export function thinnedIndices(x: Float64Array, y: Float64Array, most: number): number[] {
  if (y.length <= most) return Array.from(y.keys());
  const outermost = [x, y].flatMap((values) => extent(values).map((end) => Math.max(0, values.indexOf(end))));
  return [...new Set([0, y.length - 1, ...outermost, ...spreadOver(y.length, most - 6)])].sort((a, b) => a - b);
}

import { extent } from '@bochner/numerics';
import type { Range } from '../figure.js';
import type { Axis, Layer, Scene, Zooms } from './scene.js';

/** A line of no more points than this shows each of them. */
export const FEW_POINTS = 12;

/** How far along the axis a value lies, from 0 to 1. */
export function shareOf({ domain: [low, high], log }: Pick<Axis, 'domain' | 'log'>, value: number): number {
  return log ? (Math.log(value) - Math.log(low)) / (Math.log(high) - Math.log(low)) : (value - low) / (high - low);
}

export function valueAt({ domain: [low, high], log }: Pick<Axis, 'domain' | 'log'>, share: number): number {
  return log ? Math.exp(Math.log(low) + share * (Math.log(high) - Math.log(low))) : low + share * (high - low);
}

/** The range of the values that such an axis can show, widened at each end by a share of its length. */
export function domainOf(lists: (ArrayLike<number> | undefined)[], log = false, margin = 0): Range {
  const shown = (list: ArrayLike<number> = []): ArrayLike<number> => (log ? positive(Float64Array.from(list)) : list);
  const [low, high] = extent(lists.flatMap((list) => extent(shown(list)).filter(Number.isFinite)));
  if (low > high) return log ? [1, 10] : [0, 1];
  if (low === high)
    return log ? [low / 2, low * 2] : [low - (Math.abs(low) / 10 || 1), low + (Math.abs(low) / 10 || 1)];
  const axis = { domain: [low, high] as const, log };
  if (!margin) return axis.domain;
  const [from, to] = [valueAt(axis, -margin), valueAt(axis, 1 + margin)];
  return Number.isFinite(to - from) && !(log && from < 1e-300) ? [from, to] : axis.domain;
}

/** The smallest step of at least this size that is 1, 2 or 5 times a power of ten. */
export function roundStep(least: number): number {
  return [1, 2, 5, 10].map((factor) => factor * 10 ** Math.floor(Math.log10(least))).find((step) => step >= least)!;
}

/** With gaps where a log axis has no place. */
export function positive(values: Float64Array): Float64Array {
  return values.every((value) => value > 0) ? values : values.map((value) => (value > 0 ? value : NaN));
}

/** The entries of one of a layer's lists whose points lie within a range of x, or have a neighbour there. */
export function visible({ x }: Layer, values: Float64Array | undefined, [low, high]: Range): Float64Array | undefined {
  const isInside = (at: number): boolean => (x[at + 1] >= low || x[at] >= low) && (x[at - 1] <= high || x[at] <= high);
  return values?.filter((_, at) => isInside(at));
}

export function namedTicks(names: readonly string[], offset = 0): NonNullable<Axis['ticks']> {
  return Array.from(names, (name, index) => ({ at: index + offset, label: String(name) }));
}

function zoomedAxis(axis: Axis, zooms: Zooms): Axis {
  if (!axis.link || !Object.hasOwn(zooms, axis.link)) return axis;
  const [low, high] = [Math.max(axis.domain[0], zooms[axis.link][0]), Math.min(axis.domain[1], zooms[axis.link][1])];
  return low < high ? { ...axis, domain: [low, high] } : axis;
}

export function zoomed(scene: Scene, zooms: Zooms): Scene {
  const panels = scene.panels.map((panel) => {
    const x = zoomedAxis(panel.x, zooms);
    const y = x !== panel.x && panel.y.fit ? { ...panel.y, domain: panel.y.fit(x.domain) } : zoomedAxis(panel.y, zooms);
    return { ...panel, x, y };
  });
  return { ...scene, panels };
}

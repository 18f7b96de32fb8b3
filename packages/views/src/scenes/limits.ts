// A stored figure may come from a stranger. These bound the time and memory that drawing it can take.
import type { Figure } from '../figure.js';
import type { Part } from './scene.js';

export const LIMITS = {
  panels: 32,
  curves: 700,
  points: 200_000,
  cells: 1_000_000,
  /** The names along the axes. */
  names: 4000,
  /** Along one side of a kernel matrix, or among pictures. */
  examples: 400,
  /** Of all its numbers as text, once they are decompressed. */
  bytes: 4_000_000,
  /** Its records, lists and plain values. */
  entries: 200_000,
  nesting: 40,
};

/** The lists whose lengths multiply the work, before there is a scene to measure. */
const LONGEST = new Map([
  ...['panels', 'sets', 'rows', 'places', 'peaks', 'bands', 'curves'].map((name) => [name, LIMITS.panels] as const),
  ...['layers', 'widths', 'times'].map((name) => [name, LIMITS.curves] as const),
]);

/** A reason that the reader can be told. Any other failure on a stored figure is just damage. */
export class Undrawable extends RangeError {}

export function requireAtMost(what: string, count: number, limit: number): void {
  if (count <= limit) return;
  const [has, most] = [count, limit].map((size) => size.toLocaleString('en'));
  throw new Undrawable(`This figure is too large to draw: it has ${has} ${what}, and the limit is ${most}.`);
}

export function requireCells(values: Float64Array, count: number): Float64Array {
  if (values.length === count) return values;
  throw new Undrawable(`This figure is damaged: it has ${values.length} values where ${count} belong.`);
}

/** Reads no packed list. */
export function checkStored(figure: Figure): void {
  let [entries, bytes] = [0, 0];
  function visit(value: unknown, name: string, depth: number): void {
    requireAtMost('or more entries', ++entries, LIMITS.entries);
    if (name === 'bytes' || name === 'values' || name === 'codes') {
      const size = name === 'bytes' ? Math.abs(Number(value)) : typeof value === 'string' ? value.length : 0;
      requireAtMost('or more bytes of numbers', (bytes += size || 0), LIMITS.bytes);
    }
    if (typeof value !== 'object' || value === null) return;
    requireAtMost('or more levels', depth, LIMITS.nesting);
    // `Array.from` and `Math.max` would take an object's word for its length.
    if (!Array.isArray(value) && 'length' in value) throw new TypeError('A record poses as a list.');
    if (Array.isArray(value)) requireAtMost(name, value.length, LONGEST.get(name) ?? LIMITS.entries);
    for (const [key, part] of Object.entries(value)) visit(part, Array.isArray(value) ? name + '[]' : key, depth + 1);
  }
  visit(figure, 'figure', 0);
}

export function checkScene({ panels }: Part): void {
  const total = (sizes: number[]): number => sizes.reduce((sum, size) => sum + size, 0);
  if (panels.length === 0) throw new Undrawable('This figure has nothing to draw.');
  requireAtMost('panels', panels.length, LIMITS.panels);
  const layers = panels.flatMap((panel) => panel.layers);
  requireAtMost('curves', layers.length, LIMITS.curves);
  requireAtMost('points', total(layers.map(({ x }) => x.length)), LIMITS.points);
  requireAtMost('cells', total(panels.map(({ raster }) => raster?.values.length ?? 0)), LIMITS.cells);
  const axes = panels.flatMap(({ x, y }) => [x, y]);
  if (axes.some(({ domain: [low, high] }) => !Number.isFinite(high - low)))
    throw new Undrawable('This figure cannot be drawn: an axis spans more than a float can hold.');
  requireAtMost('names along its axes', total(axes.map(({ ticks }) => ticks?.length ?? 0)), LIMITS.names);
}

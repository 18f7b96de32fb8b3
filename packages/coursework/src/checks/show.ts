import { isList, NDArray } from '@bochner/numerics';

const MAX_ENTRIES = 12;
const MAX_SOURCE = 120;

/** A value as a student would type it, to seven digits, with long lists cut short. */
export function show(value: unknown, depth = 0): string {
  if (typeof value === 'number') return String(Number(value.toPrecision(7)));
  if (typeof value === 'string') return JSON.stringify(value.slice(0, MAX_SOURCE));
  if (typeof value === 'function') return String(value).replace(/\s+/g, ' ').slice(0, MAX_SOURCE);
  if (typeof value !== 'object' || value === null) return String(value);
  if (value instanceof NDArray) return show(value.toArray(), depth);
  if (value instanceof Promise) return 'a promise';
  if (depth > 3) return '…';
  const list = (count: number, entry: (index: number) => string): string =>
    Array.from({ length: Math.min(count, MAX_ENTRIES) }, (_, index) => entry(index)).join(', ') +
    (count > MAX_ENTRIES ? `, … ${count - MAX_ENTRIES} more` : '');
  if (isList(value)) return `[${list(value.length, (index) => show(value[index], depth + 1))}]`;
  const fields = Object.entries(value);
  return `{ ${list(fields.length, (index) => `${fields[index][0]}: ${show(fields[index][1], depth + 1)}`)} }`;
}

import { describe, Examples, NDArray } from '@bochner/numerics';
import { isRecord } from '../records.js';
import { CLASSES } from './classes.js';
import { FORMAT_VERSION, MAX_DEPTH, type Note, placeOf, type Stored, TYPED_ARRAYS } from './notes.js';

type Written = [json: unknown, note?: Note];

// As text, this many numbers come near the longest string that JavaScript has.
const MAX_NUMBERS = 20e6;
const SAME_FROM = 256;

/** NaN becomes null and an infinity its name. NumPy reads both back with dtype=float. */
function writeNumber(value: number): number | string | null {
  return Number.isFinite(value) ? value : Number.isNaN(value) ? null : String(value);
}

function nest(data: ArrayLike<number>, shape: readonly number[], offset = 0): unknown {
  if (shape.length === 0) return writeNumber(data[offset]);
  const [length, ...rest] = shape;
  const list = [];
  if (rest.length === 0)
    for (let index = 0; index < length; index++) list.push(writeNumber(data[offset * length + index]));
  else for (let index = 0; index < length; index++) list.push(nest(data, rest, offset * length + index));
  return list;
}

class Writer {
  #numbers = 0;
  /** Where the inputs and kernels that results share were written. */
  readonly #places = new Map<object, readonly string[]>();

  #numbersOf(data: ArrayLike<number>, shape: readonly number[]): unknown {
    if ((this.#numbers += data.length) <= MAX_NUMBERS) return nest(data, shape);
    throw new RangeError(
      `it has over ${MAX_NUMBERS / 1e6} million numbers, the limit for JSON. Save its arrays as .npy.`,
    );
  }

  #parts(value: object, path: readonly string[], type?: string): Written {
    const of: Record<string, Note> = {};
    const part = (item: unknown, key: string | number): unknown => {
      if (typeof item === 'string' || Number.isFinite(item)) return item;
      const [json, note] = this.write(item, [...path, String(key)]);
      if (note) of[key] = note;
      return json;
    };
    const json = Array.isArray(value)
      ? Array.from(value, part)
      : Object.fromEntries(
          Object.entries(value).flatMap(([key, item]) => (item === undefined ? [] : [[key, part(item, key)]])),
        );
    const hasNotes = Object.keys(of).length > 0;
    return [json, type || hasNotes ? { type, of: hasNotes ? of : undefined } : undefined];
  }

  write(value: unknown, path: readonly string[]): Written {
    const refuse = (what: string): never => {
      throw new TypeError(`${placeOf(path.slice(0, 12))} is ${what}`);
    };
    if (typeof value === 'number') return [writeNumber(value), Number.isFinite(value) ? undefined : { type: 'Number' }];
    if (value === undefined || value === null || typeof value === 'boolean' || typeof value === 'string')
      return [value ?? null];
    if (typeof value === 'function')
      refuse(
        'a function, and a file never holds code. Save the numbers that it gave, or use a built-in kernel, activation or mean.',
      );
    if (path.length > MAX_DEPTH) refuse('nested without end.');
    if (Object.hasOwn(value as object, '__proto__'))
      refuse("a record with the key '__proto__', which cannot be stored.");
    if (Array.isArray(value) || isRecord(value)) return this.#parts(value, path);

    const first = this.#places.get(value);
    if (first) return [`the same as ${placeOf(first)}`, { type: 'Same', path: first }];
    if (value instanceof Examples && value.data.length >= SAME_FROM) this.#places.set(value, path);
    const [name, stored] = Object.entries(CLASSES).find(([, { type }]) => value instanceof type) ?? [];
    if (stored) {
      if (name === 'Kernel') this.#places.set(value, path);
      const fields = stored.fields ? stored.fields(value as never) : value;
      return this.#parts(fields ?? refuse('a model with code of your own. Save its parameters instead.'), path, name);
    }
    if (value instanceof NDArray) {
      const own = value instanceof Examples ? { type: 'Examples', labels: value.labels } : { type: 'NDArray' };
      return [this.#numbersOf(value.data, value.shape), { ...own, shape: value.shape }];
    }
    const type = value.constructor?.name;
    if (!Object.hasOwn(TYPED_ARRAYS, type))
      refuse(
        `${type === 'Promise' ? describe(value) : `a ${type}`}, which cannot be stored. Save results, arrays, and records of them.`,
      );
    const { length } = value as Float64Array;
    return [this.#numbersOf(value as Float64Array, [length]), { type, shape: [length] }];
  }
}

/** A result, an array, or any record or list of them, as a value for `JSON.stringify`. */
export function toStored(value: unknown): Stored {
  const [json, notes] = new Writer().write(value, []);
  return isRecord(json) && !('$bochner' in json)
    ? { ...json, $bochner: { version: FORMAT_VERSION, notes } }
    : { value: json, $bochner: { version: FORMAT_VERSION, wrapped: true, notes } };
}

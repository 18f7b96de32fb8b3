import { sumOfSquares } from '../linalg/long-vectors.js';
import { describe, isList } from '../options.js';
import { allocate, copyOf } from './allocate.js';
import { NDArray, sizeOf } from './ndarray.js';

const MAX_AXES = 32;

type NestedList = ArrayLike<number> | readonly NestedList[];

/** An array, nested arrays, a typed array, an `NDArray`, an ml-matrix matrix or a TensorFlow.js tensor. */
export type ArrayInput =
  | NestedList
  | NDArray
  | { rows: number; columns: number; to1DArray(): number[] }
  | { shape: readonly number[]; dataSync(): ArrayLike<number> };

function flatten(name: string, list: ArrayLike<unknown>): NDArray {
  const shape: number[] = [];
  for (let level: unknown = list; isList(level); level = level[0])
    if (shape.push(level.length) > MAX_AXES) throw new RangeError(`${name} has more than ${MAX_AXES} axes.`);
  const data = allocate(sizeOf(shape));
  const path: number[] = [];
  const fail = (expected: string, found: unknown): never => {
    throw new TypeError(
      `${name}${path.map((index) => `[${index}]`).join('')} must be ${expected}, got ${describe(found)}.`,
    );
  };
  let filled = 0;
  const visit = (level: unknown, axis: number): void => {
    if (!isList(level) || level.length !== shape[axis])
      return fail(`a row of length ${shape[axis]} like the first`, level);
    const innermost = axis === shape.length - 1;
    for (let index = 0; index < level.length; index++) {
      const item = level[index];
      if (innermost && typeof item === 'number') {
        data[filled++] = item;
        continue;
      }
      path.push(index);
      if (innermost) fail('a number', item);
      visit(item, axis + 1);
      path.pop();
    }
  };
  visit(list, 0);
  return new NDArray(data, shape);
}

/** Views `input` as an `NDArray`, copying only when it must. `name` opens the error messages. */
export function toNDArray(name: string, input: ArrayInput): NDArray {
  if (input instanceof NDArray) return input;
  if (input instanceof Float64Array) return new NDArray(input, [input.length]);
  if (isList(input)) return flatten(name, input);
  if (typeof input === 'object' && input !== null) {
    if ('to1DArray' in input) return new NDArray(copyOf(input.to1DArray()), [input.rows, input.columns]);
    if ('dataSync' in input) return new NDArray(copyOf(input.dataSync()), input.shape);
  }
  throw new TypeError(`${name} must be an array of numbers, got ${describe(input)}.`);
}

/** Views `input`, which may also be a single row or column, as a vector. */
export function toVector(name: string, input: ArrayInput): Float64Array {
  const { data, shape } = toNDArray(name, input);
  if (shape.filter((size) => size !== 1).length > 1) {
    throw new RangeError(`${name} must be a vector, got the shape [${shape.join(', ')}].`);
  }
  return data;
}

/** Throws unless `array` has entries and all are finite. */
export function requireFinite(name: string, { data, shape }: NDArray): void {
  if (data.length === 0) throw new RangeError(`${name} is empty.`);
  const offset = Number.isFinite(sumOfSquares(data)) ? -1 : data.findIndex((value) => !Number.isFinite(value));
  if (offset < 0) return;
  const place = shape.map((size, axis) => `[${Math.floor(offset / sizeOf(shape.slice(axis + 1))) % size}]`);
  throw new RangeError(`${name}${place.join('')} must be a finite number, got ${data[offset]}.`);
}

/** Views `input` as a vector that has entries, all finite. */
export function toFiniteVector(name: string, input: ArrayInput): Float64Array {
  const vector = toVector(name, input);
  requireFinite(name, new NDArray(vector, [vector.length]));
  return vector;
}

/** A copy of `data` as an `NDArray`. The shape defaults to that of `data`. */
export function ndarray(data: ArrayInput, shape?: readonly number[]): NDArray {
  const array = toNDArray('ndarray: data', data);
  if (shape !== undefined && !Array.isArray(shape))
    throw new TypeError(`ndarray: the shape must be a list of sizes, got ${describe(shape)}.`);
  return new NDArray(copyOf(array.data), shape ?? array.shape);
}

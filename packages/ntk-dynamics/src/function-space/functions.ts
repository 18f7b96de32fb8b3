import { type ArrayInput, block, type Block, blockOf, type Examples, rowOf } from '@bochner/numerics';
import { givenVector } from '../user-values.js';

/** One input: a number, or the entries of a vector. */
export type Point = number | ArrayLike<number>;

/** Your functions get each input as a vector, so one of a single variable reads `([x]) => …`. */
export type VectorFunction = (x: Float64Array) => number | ArrayInput;

export function pointOf(x: Point, length?: number): Float64Array {
  const point = givenVector('The input', x as number | ArrayInput);
  if (point.length === (length ?? point.length)) return point;
  throw new RangeError(`The input must have ${length} numbers, got ${point.length}.`);
}

/** The values of `f` at each input, one a row. */
export function valuesAt(name: string, f: VectorFunction, inputs: Examples, length?: number): Block {
  if (typeof f !== 'function') throw new TypeError(`${name} must be a function of one input.`);
  let values: Block | undefined;
  for (let row = 0; row < inputs.shape[0]; row++) {
    const value = givenVector(name, f(rowOf(blockOf(inputs), row).slice()), values?.columns ?? length);
    rowOf((values ??= block(inputs.shape[0], value.length)), row).set(value);
  }
  return values!;
}

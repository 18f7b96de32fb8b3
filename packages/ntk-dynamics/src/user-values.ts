import { type ArrayInput, describe, toFiniteVector } from '@bochner/numerics';

/** Checks what a user's function gave as a number. */
export function givenNumber(name: string, value: unknown): number {
  if (typeof value === 'number' && !Number.isNaN(value)) return value;
  throw new TypeError(`${name} must give a number, got ${describe(value)}.`);
}

/** Checks what a user's function gave as a vector. A number is a vector of one. */
export function givenVector(name: string, value: number | ArrayInput, length?: number): Float64Array {
  const vector = toFiniteVector(name, typeof value === 'number' ? [value] : value);
  if (vector.length === (length ?? vector.length)) return vector;
  throw new RangeError(`${name} must give ${length} numbers, got ${vector.length}.`);
}

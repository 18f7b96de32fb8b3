// Whether an answer has the expected value and, if not, which of the usual slips would explain it.
import { type ArrayInput, dot, extent, isList, mean, NDArray, toNDArray } from '@bochner/numerics';
import { transpose } from '../algebra.js';
import { show } from './show.js';

/** An answer is wrong. The message is the feedback. */
export class Mismatch extends Error {}

export type Value = number | ArrayInput;

/** How exactly a slip must explain an answer, so that few are named by chance. */
const SLIP_TOLERANCE = 1e-5;

/** A number or an array of any kind, or else nothing. */
export function toNumbers(value: unknown): NDArray | undefined {
  if (typeof value === 'number') return new NDArray(Float64Array.of(value), []);
  try {
    return toNDArray('The answer', value as ArrayInput);
  } catch {
    return undefined;
  }
}

/** The answer's numbers. Anything else, NaN included, is wrong whatever was expected. */
export function requireNumbers(answer: unknown): NDArray {
  const numbers = toNumbers(answer);
  if (numbers?.data.length && numbers.data.every(Number.isFinite)) return numbers;
  const hint =
    answer === undefined
      ? 'Nothing came back. Is a return missing?'
      : numbers?.data.length
        ? 'NaN and Infinity come from an index out of range, a division by zero, or a root or logarithm of a negative number.'
        : 'The answer must be a number, or an array of numbers whose rows have one length.';
  throw new Mismatch(`got       ${show(answer)}\nhint      ${hint}`);
}

export function magnitude({ data }: NDArray): number {
  return Math.max(...extent(data).map(Math.abs));
}

/** A row, a column and a vector of one length count as the same. */
function shapeOf({ shape }: NDArray): string {
  return shape.filter((size) => size !== 1).join(' × ');
}

function nameOfShape(array: NDArray): string {
  const shape = shapeOf(array);
  return shape === '' ? 'one number' : shape.includes('×') ? `the shape ${shape}` : `${shape} entries`;
}

export function agree(got: NDArray, wanted: NDArray, allowed: number): boolean {
  return (
    shapeOf(got) === shapeOf(wanted) &&
    got.data.every((value, index) => Math.abs(value - wanted.data[index]) <= allowed)
  );
}

export function mapped({ data, shape }: NDArray, change: (value: number, index: number) => number): NDArray {
  return new NDArray(data.map(change), shape);
}

/** The numbers that a formula in these inputs is likely to hold, by name. */
function suspects(inputs: object): [string, number][] {
  const named = Object.entries(inputs).flatMap(([name, value]): [string, number][] => {
    if (typeof value === 'number') return [[name, value]];
    if (!isList(value)) return [];
    const lengths: [string, number][] = [[`${name}.length`, value.length]];
    return isList(value[0]) ? [...lengths, [`${name}[0].length`, value[0].length]] : lengths;
  });
  return [
    ...named,
    ['2', 2],
    ['π', Math.PI],
    ['2π', 2 * Math.PI],
    ...named.map(([name, value]): [string, number] => [`${name}²`, value ** 2]),
    ...named.map(([name, value]): [string, number] => [`√${name}`, Math.sqrt(value)]),
  ];
}

/** A hint, if `got` is `wanted` but for a sign, a transpose, an order, a factor or a term. */
export function usualSlip(got: NDArray, wanted: NDArray, inputs: object): string | undefined {
  const explains = (guess: NDArray): boolean => agree(got, guess, SLIP_TOLERANCE * magnitude(guess));
  const scaled = (factor: number): boolean => explains(mapped(wanted, (value) => factor * value));
  if (wanted.shape.length === 2 && explains(toNumbers(transpose(wanted.toArray()))!))
    return 'This is the transpose of the right answer.';
  if (shapeOf(got) !== shapeOf(wanted))
    return `The answer should have ${nameOfShape(wanted)}, not ${nameOfShape(got)}.`;
  if (magnitude(got) === 0 || magnitude(wanted) === 0) return undefined;
  if (scaled(-1)) return 'The sign is wrong.';
  if (explains(new NDArray(wanted.data.toReversed(), wanted.shape))) return 'The entries are in reverse order.';

  const namesOf = (fits: (value: number) => boolean): string[] =>
    suspects(inputs)
      .filter(([, value]) => Number.isFinite(value) && value !== 0 && fits(value))
      .map(([name]) => name)
      .slice(0, 2);
  const [larger, smaller] = [namesOf(scaled), namesOf((value) => scaled(1 / value))];
  if (larger.length > 0) return `Is a division by ${larger.join(' or ')} missing?`;
  if (smaller.length > 0) return `Is a multiplication by ${smaller.join(' or ')} missing?`;
  const terms = namesOf((term) => explains(mapped(wanted, (value) => value - term)));
  if (terms.length > 0) return `Is a term ${terms.join(' or ')} missing?`;

  // One number is always some multiple of another.
  if (got.data.filter((value) => value !== 0).length < 2) return undefined;
  const factor = dot(got.data, wanted.data) / dot(wanted.data, wanted.data);
  if (scaled(factor)) return `Every entry is ${show(factor)} times the right one: check the constant factors.`;
  const shift = mean(got.data) - mean(wanted.data);
  return explains(mapped(wanted, (value) => value + shift)) &&
    Math.abs(shift) > 100 * SLIP_TOLERANCE * magnitude(wanted)
    ? `Every entry is off by ${show(shift)}: check the constant terms.`
    : undefined;
}

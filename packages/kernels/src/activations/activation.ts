import { allocate, describe, is } from '@bochner/numerics';
import type { Kink } from './kinks.js';

/** How the SIMD code finds E[φ(u) φ(v)] and E[φ′(u) φ′(v)] for a set of inputs. It is plain data, so it reaches workers. */
export interface Expectations {
  /** An export of `assembly/covariances.ts`, or one of the two that go pair by pair: 'ramps', and the slow 'quadrature'. */
  formula: string;
  parameters: readonly number[];
  /** What the formula needs of each input: `count` terms, stored two inputs at a time. */
  terms: Float64Array;
  count: number;
  kinks?: readonly Kink[];
}

/** Writes the two expectations for the inputs whose terms start at `left[i]` and `right[j]`, and lie two apart. */
export type PairFormula = (
  left: Float64Array,
  i: number,
  right: Float64Array,
  j: number,
  covariance: number,
  into: Float64Array,
) => void;

/** An activation as finite and infinite networks use it. */
export interface Activation {
  at(x: number): number;
  slopeAt(x: number): number;
  /** A quicker way to replace each value by its activation and write the derivative there. */
  applyAll?(values: Float64Array, slopes: Float64Array): void;
  /** Where it bends sharply, so that a quadrature must be split. */
  kinks?: readonly number[];
  /** The most terms that `expectations` may give for an input, if more than 3. */
  mostTerms?: number;
  /** For inputs of these variances, and multiplied by `scale`. */
  expectations(variances: Float64Array, scale: number): Expectations;
}

/** A family of activations with its parameters. All but 'custom' are plain data. */
export interface ActivationDescription {
  family: string;
  [parameter: string]: unknown;
}

/** An activation as a part of a network, as `relu()` and its kin make it. */
export interface ActivationLayer {
  type: 'activation';
  /** What errors and figures call it. */
  name: string;
  activation: ActivationDescription;
}

/** The constants in a · φ(b x) + c, or for a sinusoid a · φ(b x + c). The defaults are 1, 1 and 0. */
export interface ActivationOptions {
  a?: number;
  b?: number;
  c?: number;
}

// Kernels hold the squares of these constants, and their products.
export const isConstant = is.numberThat('a number from −10⁵⁰ to 10⁵⁰', (value) => Math.abs(value) <= 1e50);

export const SHAPING = {
  a: isConstant.or(1),
  b: is.numberThat('a number of size 10⁻⁵⁰ to 10⁵⁰', (b) => isConstant.accepts(b) && isConstant.accepts(1 / b)).or(1),
  c: isConstant.or(0),
};

const families = new Map<string, (parameters: never) => Activation>();

/** Lets every thread and every saved network find a family by its name. Gives the function that makes its layers. */
export function defineFamily<Parameters extends object>(
  family: string,
  make: (parameters: Parameters) => Activation,
): (name: string, parameters: Parameters) => ActivationLayer {
  families.set(family, make);
  return (name, parameters) => ({ type: 'activation', name, activation: { family, ...parameters } });
}

export function familyOf({ family }: ActivationDescription): (parameters: never) => Activation {
  const make = families.get(family);
  if (make) return make;
  throw new RangeError(
    `There is no activation of the family ${describe(family)}. Is the network from a later release?`,
  );
}

/** Replaces each value by its activation, and writes the derivative there. */
export function applyActivation(
  { at, slopeAt, applyAll }: Activation,
  values: Float64Array,
  slopes: Float64Array,
): void {
  if (applyAll) return applyAll(values, slopes);
  for (let i = 0; i < values.length; i++) {
    slopes[i] = slopeAt(values[i]);
    values[i] = at(values[i]);
  }
}

export function termIndex(input: number, term: number, count: number): number {
  return (input - (input % 2)) * count + 2 * term + (input % 2);
}

export function allocateTerms(inputs: number, count: number): Float64Array {
  return allocate(count * (inputs + (inputs % 2)));
}

/** Expectations whose terms are plain functions of the variance. */
export function closedForm(
  formula: string,
  parameters: number[],
  variances: Float64Array,
  ...termsOf: ((variance: number) => number)[]
): Expectations {
  const count = termsOf.length;
  const terms = allocateTerms(variances.length, count);
  for (let term = 0; term < count; term++) {
    for (let input = 0; input < variances.length; input++)
      terms[termIndex(input, term, count)] = termsOf[term](Math.max(0, variances[input]));
  }
  return { formula, parameters, terms, count };
}

export function inverseRoot(variance: number): number {
  return variance > 0 ? 1 / Math.sqrt(variance) : 0;
}

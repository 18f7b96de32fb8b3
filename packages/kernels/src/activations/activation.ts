import { allocate } from '@bochner/numerics';

/** How the SIMD code finds E[φ(u) φ(v)] and E[φ′(u) φ′(v)] for a set of inputs. It is plain data, so it reaches workers. */
export interface Expectations {
  /** An export of `assembly/covariances.ts`, or 'quadrature' for the slow way that takes the variances as its terms. */
  formula: string;
  parameters: readonly number[];
  /** What the formula needs of each input: `count` terms, stored two inputs at a time. */
  terms: Float64Array;
  count: number;
}

/** An activation as finite and infinite networks use it. */
export interface Activation {
  at(x: number): number;
  slopeAt(x: number): number;
  /** A quicker way to replace each value by its activation and write the derivative there. */
  applyAll?(values: Float64Array, slopes: Float64Array): void;
  /** Where it bends sharply, so that a quadrature must be split. */
  kinks?: readonly number[];
  /** For inputs of these variances, and multiplied by `scale`. */
  expectations(variances: Float64Array, scale: number): Expectations;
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

import { type Kernel, requireKernel } from '@bochner/kernels';
import {
  type ArrayInput,
  block,
  blockOf,
  dot,
  is,
  multiply,
  NDArray,
  readOptions,
  rowOf,
  symmetricEigen,
  toExamples,
} from '@bochner/numerics';
import { givenVector } from '../user-values.js';
import { type Point, pointOf, valuesAt } from './functions.js';
import { inRange } from './magnitudes.js';

/** A real function of one input. */
export type ScalarFunction = (x: Point) => number;
type Given = (x: Float64Array) => number;

/** L_K[f] = Σ K(·, Xᵢ) f(Xᵢ). Every function that it gives is callable at any input. */
export interface KernelOperator {
  /** Those of the Gram matrix G, largest first. */
  eigenvalues: Float64Array;
  /** L_K[f]. */
  apply(f: Given): ScalarFunction;
  /** Σ K(·, Xⱼ) uⱼ, for the unit eigenvector u of G with this index, from 0. */
  eigenfunction(index: number): ScalarFunction;
  /** f = remainder + Σ coefficientsᵢ eigenfunction(i), where the remainder is zero at every Xᵢ. */
  decompose(f: Given): { coefficients: Float64Array; remainder: ScalarFunction };
  /** e^(−time · L_K) f, which solves f′ = −L_K[f]. At Infinity it is the remainder, which needs an invertible G. */
  evolve(f: Given, time: number): ScalarFunction;
}

/** The operator of `kernel` over `points`. It takes the eigenvectors of their Gram matrix, so its work grows as their cube. */
export function kernelOperator(kernel: Kernel, points: ArrayInput): KernelOperator {
  const inputs = toExamples('kernelOperator: points', points);
  const [size, ...shape] = inputs.shape;
  const { values, vectors } = symmetricEigen(blockOf(requireKernel('kernelOperator', kernel).gram(inputs)));
  const rounding = size * Number.EPSILON * values[size - 1];
  const sampled = (f: Given): Float64Array => valuesAt('kernelOperator: f', f, inputs, 1).data;

  /** Σ weightsⱼ K(·, Xⱼ). */
  function expansion(weights: Float64Array): ScalarFunction {
    return (x) => {
      const point = pointOf(x, inputs.data.length / size);
      const row = kernel.gram(new NDArray(point, [1, ...shape]), inputs).data;
      return inRange('kernelOperator: the function', dot(row, weights));
    };
  }

  /** The components of f(X) along the eigenvectors, in ascending order, times `gain` of their eigenvalues. */
  function components(f: Given, gain: (eigenvalue: number) => number): Float64Array {
    return multiply(vectors, block(size, 1, sampled(f))).data.map((component, mode) => component * gain(values[mode]));
  }

  function requireInvertible(): void {
    if (values[0] > rounding) return;
    throw new RangeError(
      'kernelOperator: the Gram matrix is singular. Infinite and very long times need distinct points and a strictly positive definite kernel.',
    );
  }

  function evolve(f: Given, time: number): ScalarFunction {
    if (time !== Infinity) readOptions('evolve', { time }, { time: is.nonNegative.needed() });
    // By then, eigenvalues that are mere rounding would decide the answer.
    if (!(time * rounding < 1e-3)) requireInvertible();
    const lost = components(f, (value) => (value > 0 ? -Math.expm1(-time * value) / value : time));
    const loss = expansion(multiply(block(1, size, lost), vectors).data);
    return (x) => givenVector('kernelOperator: f', f(pointOf(x).slice()), 1)[0] - loss(x);
  }

  return {
    eigenvalues: values.toReversed(),
    apply: (f) => expansion(sampled(f)),
    eigenfunction(index) {
      readOptions('eigenfunction', { index }, { index: is.integer(0, size - 1).needed() });
      return expansion(rowOf(vectors, size - 1 - index));
    },
    decompose: (f) => ({
      remainder: evolve(f, Infinity),
      coefficients: inRange('decompose: a coefficient', components(f, (value) => 1 / value).reverse()),
    }),
    evolve,
  };
}

import {
  type ArrayInput,
  block,
  type Block,
  blockOf,
  dot,
  multiply,
  NDArray,
  requireFinite,
  toNDArray,
} from '@bochner/numerics';
import { givenVector } from '../user-values.js';
import { type Point, pointOf } from './functions.js';

/** The function Σ coefficientsₖ ψₖ, callable at any input. */
export interface RkhsFunction {
  (x: Point): Float64Array;
  coefficients: Float64Array;
}

/** A matrix-valued kernel K(x, x′) = φ(x) φ(x′)ᵀ, and its reproducing kernel Hilbert space: the span of the columns of φ. */
export interface FeatureKernel {
  /** The d × d matrix K(x, z). */
  at(x: Point, z: Point): NDArray;
  element(coefficients: ArrayInput): RkhsFunction;
  /** The function K(·, x) v. Its inner product with any f is vᵀ f(x). */
  section(x: Point, v: number | ArrayInput): RkhsFunction;
  /** Σ αₖ βₖ. It is that of the space if the columns are linearly independent as functions. */
  innerProduct(f: RkhsFunction, g: RkhsFunction): number;
  norm(f: RkhsFunction): number;
}

/** `features` gives φ(x): a d × M matrix, or for one output a list of M numbers. */
export function featureKernel(features: (x: Float64Array) => ArrayInput): FeatureKernel {
  if (typeof features !== 'function')
    throw new TypeError('featureKernel: expected a function that gives a matrix of features.');
  let shape: string | undefined;

  function phi(x: Point): Block {
    const array = toNDArray('featureKernel: the features', features(pointOf(x).slice()));
    requireFinite('featureKernel: the features', array);
    const matrix = array.shape.length === 1 ? block(1, array.data.length, array.data) : blockOf(array);
    const own = `${matrix.rows} × ${matrix.columns}`;
    if ((shape ??= own) !== own)
      throw new RangeError(`featureKernel: the features were ${shape} at one input, and ${own} at another.`);
    return matrix;
  }

  function element(given: ArrayInput): RkhsFunction {
    const coefficients = givenVector('element: coefficients', given).slice();
    function at(x: Point): Float64Array {
      const matrix = phi(x);
      if (matrix.columns !== coefficients.length)
        throw new RangeError(`element: there are ${matrix.columns} features, but ${coefficients.length} coefficients.`);
      return multiply(matrix, block(matrix.columns, 1, coefficients)).data;
    }
    return Object.assign(at, { coefficients });
  }

  function innerProduct(f: RkhsFunction, g: RkhsFunction): number {
    if (f?.coefficients && f.coefficients.length === g?.coefficients?.length)
      return dot(f.coefficients, g.coefficients);
    throw new TypeError("innerProduct: expected two functions of this space, from the kernel's element or section.");
  }

  return {
    at(x, z) {
      const { data, rows } = multiply(phi(x), phi(z), { transposeB: true });
      return new NDArray(data, [rows, rows]);
    },
    element,
    section(x, v) {
      const matrix = phi(x);
      return element(multiply(block(1, matrix.rows, givenVector('section: v', v, matrix.rows)), matrix).data);
    },
    innerProduct,
    norm: (f) => Math.sqrt(innerProduct(f, f)),
  };
}

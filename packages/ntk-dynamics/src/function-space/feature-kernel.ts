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
import { inRange, lengthOf } from './magnitudes.js';

/** The function Σ coefficientsₖ ψₖ, callable at any input. */
export interface RkhsFunction {
  (x: Point): Float64Array;
  coefficients: Float64Array;
}

/** A matrix-valued kernel K(x, x′) = φ(x) φ(x′)ᵀ, and its reproducing kernel Hilbert space: the span of the columns of φ. */
export interface FeatureKernel {
  /** The d × d matrix K(x, z). */
  at(x: Point, z: Point): NDArray;
  /** The function φ(·) · coefficients. */
  element(coefficients: ArrayInput): RkhsFunction;
  /** The function K(·, x) v. Its inner product with any f is vᵀ f(x). */
  section(x: Point, v: number | ArrayInput): RkhsFunction;
  /** Σ αₖ βₖ. It is that of the space if the columns are linearly independent as functions. */
  innerProduct(f: RkhsFunction, g: RkhsFunction): number;
  /** The root of the inner product of `f` with itself. */
  norm(f: RkhsFunction): number;
}

/** The kernel φ(x) φ(z)ᵀ and its function space. `features` gives φ(x): a d × M matrix, or for one output a list of M numbers. */
export function featureKernel(features: (x: Float64Array) => ArrayInput): FeatureKernel {
  if (typeof features !== 'function')
    throw new TypeError('featureKernel: expected a function that gives a matrix of features.');
  let shape: string | undefined;

  function phi(x: Point): Block {
    const array = toNDArray('featureKernel: the features', features(pointOf(x).slice()));
    requireFinite('featureKernel: the features', array);
    if (array.shape.length > 2)
      throw new RangeError(
        `featureKernel: the features must be a list or a matrix, got the shape [${array.shape.join(', ')}].`,
      );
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
      return inRange('element: the function', multiply(matrix, block(matrix.columns, 1, coefficients)).data);
    }
    return Object.assign(at, { coefficients });
  }

  function coefficientsOf(caller: string, f: RkhsFunction, length = f?.coefficients?.length): Float64Array {
    if (f?.coefficients && f.coefficients.length === length) return f.coefficients;
    throw new TypeError(`${caller}: expected functions of this space, from the kernel's element or section.`);
  }

  return {
    at(x, z) {
      const { data, rows } = multiply(phi(x), phi(z), { transposeB: true });
      return new NDArray(inRange('featureKernel: the kernel', data), [rows, rows]);
    },
    element,
    section(x, v) {
      const matrix = phi(x);
      return element(multiply(block(1, matrix.rows, givenVector('section: v', v, matrix.rows)), matrix).data);
    },
    innerProduct(f, g) {
      const first = coefficientsOf('innerProduct', f);
      return inRange('innerProduct: the result', dot(first, coefficientsOf('innerProduct', g, first.length)));
    },
    norm: (f) => lengthOf(coefficientsOf('norm', f)),
  };
}

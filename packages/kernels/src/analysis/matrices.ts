// What a kernel matrix says about learning.
import {
  type ArrayInput,
  block,
  type Block,
  blockOf,
  dot,
  mean,
  multiply,
  multiplyByTranspose,
  type Result,
  resultOf,
  rowOf,
  symmetricEigen,
  toExamples,
  toNDArray,
  transpose,
} from '@bochner/numerics';
import { diagonalOf } from '../gp/factor.js';
import { KernelMatrix } from '../kernel-matrix.js';
import { largestSize, symmetricMatrix } from '../input-checks.js';

/** What `eigenvalues` gives. Its figure is the spectrum on logarithmic axes. */
export interface Eigenvalues extends Result<'eigenvalues'> {
  name: string;
  /** Largest first. Gradient descent fits the component of the targets along each at a rate in proportion to it. */
  values: Float64Array;
}

// What varies by less than this share of its size is constant but for rounding.
const CONSTANT = 1e-13;

function squareOf(caller: string, input: ArrayInput): Block {
  if (input instanceof KernelMatrix && !input.columnInputs) return blockOf(input);
  return symmetricMatrix(caller, toNDArray(`${caller}: the matrix`, input));
}

/**
 * The eigenvalues of a symmetric matrix, such as `kernel.gram(x)`. They are exact to about 10⁻¹⁵ of the largest, so the
 * smallest may come out negative. The time grows with the cube of the size.
 */
export function eigenvalues(matrix: ArrayInput): Eigenvalues {
  const { values } = symmetricEigen(squareOf('eigenvalues', matrix), { vectors: false });
  return {
    ...resultOf('eigenvalues'),
    name: matrix instanceof KernelMatrix ? matrix.name : 'Kernel',
    values: values.reverse(),
  };
}

/** One output a row, centred, in units of the largest target. */
function centredTargets(y: Block): Block {
  const targets = transpose(y);
  const unit = largestSize(targets.data) || 1;
  for (let output = 0; output < targets.rows; output++) {
    const values = rowOf(targets, output);
    for (let i = 0; i < values.length; i++) values[i] /= unit;
    const centre = mean(values);
    for (let i = 0; i < values.length; i++) values[i] -= centre;
  }
  return targets;
}

/** The Frobenius norm of a symmetric matrix whose rows and columns are centred, in this unit. */
function centredNorm(matrix: Block, unit: number): number {
  const { data, rows } = matrix;
  const means = multiply(matrix, block(rows, 1, new Float64Array(rows).fill(1 / rows))).data;
  const [overall, factor] = [mean(means), 1 / unit];
  let total = 0;
  for (let i = 0; i < rows; i++) {
    const own = means[i] - overall;
    for (let j = 0, at = i * rows; j < i; j++, at++) {
      const centred = factor * (data[at] - own - means[j]);
      total += centred * centred;
    }
    total += (factor * (data[i * rows + i] - own - means[i])) ** 2 / 2;
  }
  return Math.sqrt(2 * total);
}

/** The cosine between the centred kernel matrix and the centred y yᵀ: 1 when the kernel is just what the targets ask for. */
export function alignment(matrix: ArrayInput, y: ArrayInput): number {
  const kernel = squareOf('alignment', matrix);
  const targets = centredTargets(blockOf(toExamples('alignment: y', y)));
  if (targets.columns !== kernel.rows)
    throw new RangeError(`alignment: the matrix has ${kernel.rows} rows, but y has ${targets.columns}.`);
  const unit = largestSize(diagonalOf(kernel)) || largestSize(kernel.data) || 1;
  const norm = centredNorm(kernel, unit);
  if (norm <= CONSTANT * kernel.rows || largestSize(targets.data) <= CONSTANT)
    throw new RangeError('alignment: the kernel or the targets are constant, so it is not defined.');
  const products = multiplyByTranspose(targets).data;
  const cosine = dot(multiply(targets, kernel).data, targets.data) / unit / norm / Math.sqrt(dot(products, products));
  if (Number.isFinite(cosine + norm)) return cosine;
  throw new RangeError('alignment: the entries of the matrix are too large or too small to sum. Rescale them.');
}

// What a kernel matrix says about learning.
import {
  type ArrayInput,
  type Block,
  blockOf,
  copyBlock,
  dot,
  mean,
  multiply,
  multiplyByTranspose,
  requireFinite,
  type Result,
  resultOf,
  rowOf,
  symmetricEigen,
  toExamples,
  toNDArray,
  transpose,
} from '@bochner/numerics';
import { KernelMatrix } from '../kernel-matrix.js';

export interface Eigenvalues extends Result<'eigenvalues'> {
  name: string;
  /** Largest first. Gradient descent fits the component of the targets along each at a rate in proportion to it. */
  values: Float64Array;
}

function squareOf(caller: string, input: ArrayInput): Block {
  const matrix = toNDArray(`${caller}: the matrix`, input);
  requireFinite(`${caller}: the matrix`, matrix);
  const isAcrossSets = matrix instanceof KernelMatrix && matrix.columnInputs;
  if (matrix.shape.length === 2 && matrix.shape[0] === matrix.shape[1] && !isAcrossSets) return blockOf(matrix);
  throw new RangeError(
    `${caller}: expected the square matrix of one set of inputs, as gram(x) gives, got the shape [${matrix.shape.join(', ')}].`,
  );
}

export function eigenvalues(matrix: ArrayInput): Eigenvalues {
  const { values } = symmetricEigen(squareOf('eigenvalues', matrix), { vectors: false });
  return {
    ...resultOf('eigenvalues'),
    name: matrix instanceof KernelMatrix ? matrix.name : 'Kernel',
    values: values.toReversed(),
  };
}

function centreRows(matrix: Block): Block {
  for (let row = 0; row < matrix.rows; row++) {
    const values = rowOf(matrix, row);
    const centre = mean(values);
    for (let i = 0; i < values.length; i++) values[i] -= centre;
  }
  return matrix;
}

/** The cosine between the centred kernel matrix and the centred y yᵀ: 1 when the kernel is just what the targets ask for. */
export function alignment(matrix: ArrayInput, y: ArrayInput): number {
  const kernel = centreRows(transpose(centreRows(copyBlock(squareOf('alignment', matrix)))));
  const targets = centreRows(transpose(blockOf(toExamples('alignment: y', y))));
  if (targets.columns !== kernel.rows)
    throw new RangeError(`alignment: the matrix has ${kernel.rows} rows, but y has ${targets.columns}.`);
  const products = multiplyByTranspose(targets).data;
  const norms = Math.sqrt(dot(kernel.data, kernel.data)) * Math.sqrt(dot(products, products));
  if (norms === 0) throw new RangeError('alignment: the kernel or the targets are constant, so it is not defined.');
  return dot(multiply(targets, kernel).data, targets.data) / norms;
}

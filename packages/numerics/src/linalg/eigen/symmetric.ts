import { runUnbroken, type Task, threadCount } from '../../threads/parallel.js';
import { backend } from '../backend.js';
import { block, type Block } from '../block.js';
import { eigenWorkload, outputOf, reflect, tridiagonalize } from './reduction.js';
import { type Tridiagonal, tridiagonalEigenvalues } from './tridiagonal.js';

export const vectorsTask: Task<{ matrix: Tridiagonal; vectors: Block }> = {
  module: import.meta.url,
  name: 'vectorsTask',
  run: ({ matrix, vectors }) => backend().tridiagonalVectors(matrix, vectors, threadCount()),
};

/** The eigenvalues of a symmetric matrix in ascending order, and its eigenvectors as rows unless `vectors` is false. Only the lower triangle is read. */
export function symmetricEigen(
  matrix: Block,
  { vectors: wanted = true } = {},
): { values: Float64Array; vectors: Block } {
  if (!wanted) return { values: tridiagonalEigenvalues(tridiagonalize(matrix)), vectors: block(0, 0) };
  const size = matrix.rows;
  const reduction = tridiagonalize(matrix, 4);
  const { diagonal, beside } = reduction;
  const vectors = block(size, size, outputOf(size, size * size));
  runUnbroken(vectorsTask, { matrix: { diagonal, beside }, vectors }, eigenWorkload(size));
  return { values: diagonal.slice(), vectors: reflect(reduction, vectors, { back: true }) };
}

import {
  block,
  cholesky,
  copyBlock,
  identity,
  inverseFromFactor,
  multiply,
  multiplyByTranspose,
  random,
  reflect,
  symmetricEigen,
  tabulate,
  tridiagonalizeEach,
} from '@bochner/numerics';
import { loadBlas } from '@bochner/numerics/node';
import { beforeAll, describe, expect, test } from 'vitest';
import { backend } from '../dist/linalg/backend.js';
import { portableBackend } from '../dist/linalg/portable.js';

const noise = random(1).normals(1000);
const matrixOf = (size, entry) =>
  block(
    size,
    size,
    tabulate(size * size, (at) => {
      const [i, j] = [Math.floor(at / size), at % size];
      return entry(Math.max(i, j), Math.min(i, j), size);
    }),
  );
const banded = (onDiagonal, beside) => (i, j, size) => (i === j ? onDiagonal(i, size) : i === j + 1 ? beside(i) : 0);
const largestGap = (a, b) => a.reduce((most, value, at) => Math.max(most, Math.abs(value - b[at])), 0);

// Among them are those that are hard for divide and conquer: equal, clustered and graded eigenvalues.
const MATRICES = {
  random: (i, j) => noise[(i * i * 31 + j * 17 + i * j) % 997],
  zero: () => 0,
  constant: () => 3,
  identity: (i, j) => Number(i === j),
  'nearly the identity': (i, j) => Number(i === j) + 1e-14 * noise[(i * j) % 997],
  'a smooth kernel': (i, j) => Math.exp(-((noise[i] - noise[j]) ** 2)),
  graded: (i, j) => 0.3 ** (i + j) * noise[(i * j) % 997],
  'zero diagonal': banded(
    () => 0,
    () => 1,
  ),
  "Wilkinson's, glued": banded(
    (i) => Math.abs((i % 21) - 10),
    (i) => (i % 21 ? 1 : 1e-8),
  ),
};

const native = loadBlas();
describe.each(Object.entries({ portable: { copy: undefined, ...portableBackend }, ...(native && { native }) }))(
  '%s back end',
  (_, chosen) => {
    beforeAll(() => void Object.assign(backend(), chosen));

    test.each(Object.entries(MATRICES))('%s: the vectors are orthonormal, and give back the matrix', (_, entry) => {
      for (const size of [1, 2, 3, 26, 67, 211]) {
        const matrix = matrixOf(size, entry);
        const lowerOnly = block(
          size,
          size,
          matrix.data.map((value, at) => (at % size > at / size ? NaN : value)),
        );
        const { values, vectors } = symmetricEigen(lowerOnly);
        const tolerance = 5e-14 * Math.max(-values[0], values.at(-1));
        const scaled = { ...vectors, data: vectors.data.map((value, at) => value * values[Math.floor(at / size)]) };
        expect(values).toEqual(values.toSorted());
        expect(largestGap(multiplyByTranspose(vectors).data, identity(size).data)).toBeLessThan(5e-14);
        expect(largestGap(multiply(vectors, scaled, { transposeA: true }).data, matrix.data)).toBeLessThanOrEqual(
          tolerance,
        );
        expect(largestGap(symmetricEigen(lowerOnly, { vectors: false }).values, values)).toBeLessThanOrEqual(tolerance);
      }
    });

    test.each([1, 1e-250, 1e250])('min(i, j) times %d has its known eigenvalues', (scale) => {
      const size = 90;
      const expected = tabulate(size, (k) => 0.25 / Math.sin(((2 * (size - k) - 1) * Math.PI) / (4 * size + 2)) ** 2);
      for (const vectors of [false, true]) {
        const { values } = symmetricEigen(
          matrixOf(size, (_, j) => scale * (j + 1)),
          { vectors },
        );
        expect(values.map((value) => value / scale)).toAgreeWith(expected, 1e-14);
      }
    });

    test.each([NaN, Infinity])('%d is refused', (bad) => {
      const matrix = matrixOf(40, (i, j) => (i === 30 && j === 7 ? bad : noise[i + j]));
      expect(() => symmetricEigen(matrix)).toThrow('finite numbers');
    });

    test('reflecting the matrix from both sides makes it tridiagonal', () => {
      const matrix = matrixOf(70, MATRICES.random);
      const [reduction] = tridiagonalizeEach([copyBlock(matrix)]);
      const basis = reflect(reduction, identity(70));
      const expected = banded(
        (i) => reduction.diagonal[i],
        (i) => reduction.beside[i - 1],
      );
      expect(multiply(basis, multiply(matrix, basis), { transposeA: true }).data).toAgreeWith(
        matrixOf(70, expected).data,
        1e-13,
      );
    });

    test.each([1, 95, 250])('the inverse of size %i from a Cholesky factor', (size) => {
      const matrix = matrixOf(size, (i, j) => Math.exp(-Math.abs(noise[i] - noise[j])) + Number(i === j));
      const factor = copyBlock(matrix);
      cholesky(factor);
      expect(multiply(matrix, inverseFromFactor(factor, 2), { scale: 0.5 }).data).toAgreeWith(
        identity(size).data,
        1e-12,
      );
    });
  },
);

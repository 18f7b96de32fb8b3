// Linear algebra on plain arrays, so that an answer can read like its formula. Sizes that do not fit are errors.
import { describe, isList, toNDArray } from '@bochner/numerics';
import * as ml from 'ml-matrix';

/** A plain array of numbers. */
export type Vector = number[];
/** A list of rows. */
export type Matrix = number[][];

function requireSameLength(caller: string, a: unknown, b: unknown): void {
  if (isList(a) && isList(b) && a.length === b.length) return;
  throw new RangeError(`${caller}: expected two arrays of one length, got ${describe(a)} and ${describe(b)}.`);
}

const MAX_LENGTH = 10_000_000;
const MAX_SIDE = 3000;

function requireSize(caller: string, size: number, most: number): void {
  if (Number.isInteger(size) && size >= 0 && size <= most) return;
  throw new RangeError(`${caller}: the size must be a whole number from 0 to ${most}, got ${describe(size)}.`);
}

function requireVector(caller: string, a: unknown): void {
  if (!isList(a)) throw new TypeError(`${caller}: expected a vector, got ${describe(a)}.`);
  for (let at = 0; at < a.length; at++)
    if (typeof a[at] !== 'number')
      throw new TypeError(`${caller}: expected a vector of numbers, but entry ${at} is ${describe(a[at])}.`);
}

function requireMatrix(caller: string, a: unknown): void {
  if (!Array.isArray(a) || !isList(a[0]) || a[0].length === 0 || a.some((row) => row?.length !== a[0].length))
    throw new TypeError(`${caller}: expected a matrix, as a list of rows of one length, got ${describe(a)}.`);
}

function square(caller: string, a: Matrix): ml.Matrix {
  const { shape } = toNDArray(`${caller}: the matrix`, a);
  if (shape.length === 2 && shape[0] === shape[1]) return new ml.Matrix(a);
  throw new RangeError(`${caller}: expected a square matrix, got the shape [${shape.join(', ')}].`);
}

/** 0, 1, …, `count` − 1. */
export function range(count: number): Vector {
  requireSize('range', count, MAX_LENGTH);
  return Array.from({ length: count }, (_, index) => index);
}

/** Σ vᵢ. */
export function sum(values: Vector): number {
  requireVector('sum', values);
  return values.reduce((total, value) => total + value, 0);
}

/** Σ aᵢ bᵢ. */
export function dot(a: Vector, b: Vector): number {
  requireSameLength('dot', a, b);
  for (const vector of [a, b]) requireVector('dot', vector);
  return a.reduce((total, value, index) => total + value * b[index], 0);
}

/** The Euclidean length. */
export function norm(a: Vector): number {
  requireVector('norm', a);
  const squares = dot(a, a);
  // Squares overflow and underflow long before the norm does.
  return squares > 1e-280 && squares < Infinity
    ? Math.sqrt(squares)
    : a.reduce((length, value) => Math.hypot(length, value), 0);
}

/** A number times a vector or a matrix. */
export function scale<T extends Vector | Matrix>(factor: number, a: T): T {
  if (typeof factor !== 'number' || !isList(a))
    throw new TypeError(
      `scale: expected a number and then an array of numbers, got ${describe(factor)} and ${describe(a)}.`,
    );
  return Array.from<number | Vector, unknown>(a, (entry) =>
    typeof entry === 'number' ? factor * entry : scale(factor, entry),
  ) as T;
}

/** The sum of two vectors or two matrices. */
export function add<T extends Vector | Matrix>(a: T, b: T): T {
  requireSameLength('add', a, b);
  return Array.from<number | Vector, unknown>(a, (entry, index) => {
    const other = b[index];
    return typeof entry === 'number' && typeof other === 'number'
      ? entry + other
      : add(entry as Vector, other as Vector);
  }) as T;
}

/** a − b, for two vectors or two matrices. */
export function subtract<T extends Vector | Matrix>(a: T, b: T): T {
  requireSameLength('subtract', a, b);
  return add(a, scale(-1, b));
}

/** The columns as rows. */
export function transpose(a: Matrix): Matrix {
  requireMatrix('transpose', a);
  return range(a[0].length).map((column) => a.map((row) => row[column]));
}

/** The square matrix with these entries on its diagonal. */
export function diagonal(entries: Vector): Matrix {
  requireVector('diagonal', entries);
  requireSize('diagonal', entries.length, MAX_SIDE);
  return range(entries.length).map((row) => range(entries.length).map((column) => (row === column ? entries[row] : 0)));
}

/** The unit matrix. */
export function identity(size: number): Matrix {
  requireSize('identity', size, MAX_SIDE);
  return diagonal(range(size).fill(1));
}

/** A matrix times a vector. */
export function matVec(a: Matrix, x: Vector): Vector {
  requireMatrix('matVec', a);
  requireVector('matVec', x);
  if (a[0].length !== x.length)
    throw new RangeError(`matVec: the matrix has ${a[0].length} columns, but the vector has ${x.length} entries.`);
  return a.map((row) => dot(row, x));
}

/** The product of two or more matrices, from left to right. */
export function matMul(first: Matrix, ...others: Matrix[]): Matrix {
  for (const matrix of [first, ...others]) requireMatrix('matMul', matrix);
  return others.reduce((a, b) => {
    if (a[0].length !== b.length)
      throw new RangeError(`matMul: ${a.length} × ${a[0].length} times ${b.length} × ${b[0].length} does not fit.`);
    const columns = transpose(b);
    return a.map((row) => matVec(columns, row));
  }, first);
}

/** The x with A x = b. */
export function solve(a: Matrix, b: Vector): Vector {
  requireSameLength('solve', a, b);
  requireVector('solve', b);
  const factors = new ml.LuDecomposition(square('solve', a));
  if (factors.isSingular()) throw new RangeError('solve: the matrix is singular.');
  return factors.solve(ml.Matrix.columnVector(b)).to1DArray();
}

/** The eigenvalues of a symmetric matrix, largest first, and a unit eigenvector for each. */
export function eigen(a: Matrix): { values: Vector; vectors: Vector[] } {
  const matrix = square('eigen', a);
  if (!(ml.Matrix.sub(matrix, matrix.transpose()).norm() <= 1e-8 * matrix.norm()))
    throw new RangeError('eigen: the matrix must be symmetric and finite.');
  const { realEigenvalues, eigenvectorMatrix } = new ml.EigenvalueDecomposition(matrix, { assumeSymmetric: true });
  return { values: realEigenvalues.reverse(), vectors: eigenvectorMatrix.transpose().to2DArray().reverse() };
}

/** f(A) for a symmetric A: the same eigenvectors, with f applied to each eigenvalue. `Math.exp` gives the matrix exponential. */
export function matrixFunction(a: Matrix, f: (eigenvalue: number) => number): Matrix {
  const { values, vectors } = eigen(a);
  return matMul(transpose(vectors), diagonal(values.map((value) => f(value))), vectors);
}

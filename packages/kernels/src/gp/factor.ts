import { type Block, cholesky, extent, mean, sum, symmetricEigen, tabulate } from '@bochner/numerics';

// As shares of the mean diagonal entry.
const JITTERS = [0, 1e-10, 1e-8, 1e-6];
const SMALLEST_PIVOT = 1e-13;

export function diagonalOf({ data, rows, stride }: Block): Float64Array {
  return tabulate(rows, (i) => data[i * (stride + 1)]);
}

/** Of the matrix that has this Cholesky factor. */
export function logDeterminantOf(factor: Block): number {
  return 2 * sum(diagonalOf(factor).map(Math.log));
}

/** Factorises `matrix` + noise · I in place. False if rounding leaves it singular. */
function factorInPlace(matrix: Block, noise: number, scale: number): boolean {
  for (let i = 0; i < matrix.rows; i++) matrix.data[i * (matrix.stride + 1)] += noise;
  return cholesky(matrix) && extent(diagonalOf(matrix))[0] ** 2 > SMALLEST_PIVOT * scale;
}

/**
 * The Cholesky factor of the matrix plus noise · I, and the least extra that had to be added. A failed attempt destroys the
 * matrix, so `make` gives it afresh, which saves holding a copy.
 */
export function factorWithJitter(
  caller: string,
  make: () => Block,
  noise: number,
  scale?: number,
): { factor: Block; jitter: number } {
  for (const share of JITTERS) {
    const factor = make();
    scale ??= Math.abs(mean(diagonalOf(factor))) || 1;
    if (factorInPlace(factor, noise + share * scale, scale)) return { factor, jitter: share * scale };
  }
  const [smallest] = symmetricEigen(make(), { vectors: false }).values;
  throw new RangeError(
    `${caller}: a kernel must be positive semi-definite, but this matrix has the eigenvalue ${Number(smallest.toPrecision(4))}.`,
  );
}

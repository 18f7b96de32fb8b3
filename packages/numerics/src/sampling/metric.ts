// The sampler's dense metric, as the lower factor L of the covariance that it assumes.
import { addScaled, dot, sum, tabulate } from '../arrays/vectors.js';
import { block, type Block, identity, rowOf } from '../linalg/block.js';
import { multiply, multiplyByTranspose } from '../linalg/operations.js';
import { cholesky, solveTriangular } from '../linalg/triangular.js';
import type { Differentiable } from '../optimize.js';

// Squares of draws are correlated from one draw to the next.
const NOISE_MARGIN = 2;

function lowerFactor(covariance: Block): Block | undefined {
  if (!cholesky(covariance)) return undefined;
  for (let row = 0; row < covariance.rows; row++) rowOf(covariance, row).fill(0, row + 1);
  return covariance;
}

/** The factor of the normal approximation at `centre`, or the identity where the density is not curved like one. */
export function laplaceFactor(logDensity: Differentiable, centre: Float64Array, step = 1e-4): Block {
  const size = centre.length;
  const precision = block(size, size);
  const behind = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    const row = rowOf(precision, i);
    logDensity(centre.with(i, centre[i] + step), row);
    logDensity(centre.with(i, centre[i] - step), behind);
    for (let j = 0; j < size; j++) row[j] = (behind[j] - row[j]) / (2 * step);
  }
  if (!cholesky(precision)) return identity(size);
  return (
    lowerFactor(multiplyByTranspose(solveTriangular(precision, identity(size)), { transposeA: true })) ?? identity(size)
  );
}

/** The factor that whitens `visited`, shrunk toward `factor`. It also carries `u` into the new coordinates. */
export function adaptedFactor(factor: Block, visited: Block, u: Float64Array): Block {
  const { data, rows, columns } = visited;
  for (let j = 0; j < columns; j++) {
    let mean = 0;
    for (let row = 0; row < rows; row++) mean += data[row * columns + j] / rows;
    for (let row = 0; row < rows; row++) data[row * columns + j] -= mean;
  }
  const [covariance, unit] = [multiplyByTranspose(visited, { transposeA: true, scale: 1 / rows }), identity(columns)];
  const difference = covariance.data.map((value, index) => value - unit.data[index]);
  // As in Ledoit and Wolf's estimator: the part of the difference that sampling noise cannot explain.
  const trace = sum(tabulate(columns, (i) => covariance.data[i * (columns + 1)]));
  const noise = (NOISE_MARGIN * (trace * trace + dot(covariance.data, covariance.data))) / rows;
  addScaled(unit.data, Math.max(0, 1 - noise / dot(difference, difference)), difference);
  const change = lowerFactor(unit);
  if (!change) return factor;
  solveTriangular(change, block(columns, 1, u));
  return multiply(factor, change);
}

import { addScaled, dot } from '../arrays/vectors.js';
import { checkpoint } from '../interrupt.js';
import { random } from '../random.js';
import { block } from './block.js';
import { symmetricEigen } from './eigen/symmetric.js';

const MAX_STEPS = 100;

/** The largest eigenvalue of a positive semi-definite matrix, known only by its products, by Lanczos's method. */
export function largestEigenvalue(times: (vector: Float64Array) => Float64Array, size: number): number {
  const basis: Float64Array[] = [];
  const projections: number[][] = [];
  let next = random().normals(size);
  let estimate = 0;
  while (basis.length < Math.min(size, MAX_STEPS)) {
    checkpoint();
    const norm = Math.sqrt(dot(next, next));
    if (basis.length > 0 && !(norm > 1e-9 * estimate)) break;
    basis.push(next.map((value) => value / norm));
    next = times(basis[basis.length - 1]);
    projections.push(
      basis.map((vector) => {
        const share = dot(vector, next);
        addScaled(next, -share, vector);
        return share;
      }),
    );
    const entries = projections.flatMap((_, i) =>
      projections.map((_, j) => projections[Math.max(i, j)][Math.min(i, j)]),
    );
    const previous = estimate;
    estimate = symmetricEigen(block(basis.length, basis.length, Float64Array.from(entries)), {
      vectors: false,
    }).values.at(-1)!;
    if (estimate - previous <= 1e-13 * estimate) break;
  }
  return estimate;
}

import { withProgress } from '../progress.js';
import { block, type Block, copyBlock } from './block.js';
import { symmetricEigen } from './eigen/symmetric.js';

/** A symmetric positive definite matrix, and a cheap stand-in for its inverse. Each gives a new block. */
export interface LinearSystem {
  times(columns: Block): Block;
  precondition(columns: Block): Block;
}

export interface IterativeSolution {
  solution: Block;
  /** False if the steps ran out, or the matrix proved not to be positive definite. */
  converged: boolean;
  /** For each column, the length of each step and how much of its direction the next one keeps. */
  steps: { length: number; kept: number }[][];
}

const MAX_STEPS = 2000;

function columnDots({ data: a, columns }: Block, { data: b }: Block): Float64Array {
  const dots = new Float64Array(columns);
  for (let start = 0; start < a.length; start += columns)
    for (let column = 0; column < columns; column++) dots[column] += a[start + column] * b[start + column];
  return dots;
}

function addScaledColumns({ data: target, columns }: Block, scales: Float64Array, { data: source }: Block): void {
  for (let start = 0; start < target.length; start += columns)
    for (let column = 0; column < columns; column++) target[start + column] += scales[column] * source[start + column];
}

/** Solves for all the columns side by side, until each residual is `tolerance` times its target. */
export function conjugateGradients(system: LinearSystem, targets: Block, tolerance: number): IterativeSolution {
  const [solution, residual] = [block(targets.rows, targets.columns), copyBlock(targets)];
  const start = columnDots(residual, residual);
  const steps = Array.from(start, (): IterativeSolution['steps'][number] => []);
  let direction = system.precondition(residual);
  let energies = columnDots(residual, direction);
  const converged = withProgress('Conjugate gradients', (report) => {
    for (let step = 0; step < MAX_STEPS; step++) {
      const left = columnDots(residual, residual).map((square, column) =>
        square === 0 ? 0 : Math.sqrt(square / start[column]),
      );
      if (left.every((share) => share <= tolerance)) return true;
      report(Math.max(0, Math.log(Math.max(...left)) / Math.log(tolerance)));
      const image = system.times(direction);
      const lengths = columnDots(direction, image).map((curvature, column) =>
        left[column] <= tolerance ? 0 : energies[column] / curvature,
      );
      if (!lengths.every((length) => length >= 0 && length < Infinity)) return false;
      addScaledColumns(solution, lengths, direction);
      addScaledColumns(
        residual,
        lengths.map((length) => -length),
        image,
      );
      const next = system.precondition(residual);
      const before = energies;
      energies = columnDots(residual, next);
      const kept = lengths.map((length, column) => (length > 0 ? energies[column] / before[column] : 0));
      addScaledColumns(next, kept, direction);
      direction = next;
      lengths.forEach((length, column) => length > 0 && steps[column].push({ length, kept: kept[column] }));
    }
    return false;
  });
  return { solution, converged, steps };
}

/**
 * The mean logarithm of the preconditioned matrix's eigenvalues, each weighted by its share in one column's target.
 * The steps hold the Lanczos matrix of that target, and this is the Gauss quadrature that belongs to it.
 */
export function meanLogEigenvalue(steps: IterativeSolution['steps'][number]): number {
  const size = steps.length;
  const lanczos = block(size, size);
  steps.forEach(({ length, kept }, i) => {
    lanczos.data[i * (size + 1)] += 1 / length;
    if (i + 1 === size) return;
    lanczos.data[(i + 1) * (size + 1)] = kept / length;
    lanczos.data[(i + 1) * size + i] = lanczos.data[i * size + i + 1] = Math.sqrt(kept) / length;
  });
  const { values, vectors } = symmetricEigen(lanczos);
  return values.reduce((total, value, mode) => total + vectors.data[mode * size] ** 2 * Math.log(value), 0);
}

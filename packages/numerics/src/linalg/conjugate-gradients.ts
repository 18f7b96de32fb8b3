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
// The error of a probe's quadrature falls as its energy does, and is then far below the scatter of the probes.
const PROBE_ENERGY = 1e-4;

function columnDots({ data: a, columns }: Block, { data: b }: Block): Float64Array {
  const dots = new Float64Array(columns);
  for (let column = 0; column < columns; column++) {
    let total = 0;
    for (let at = column; at < a.length; at += columns) total += a[at] * b[at];
    dots[column] = total;
  }
  return dots;
}

function addScaledColumns({ data: target, columns }: Block, scales: Float64Array, { data: source }: Block): void {
  for (let column = 0; column < columns; column++) {
    const scale = scales[column];
    for (let at = column; at < target.length; at += columns) target[at] += scale * source[at];
  }
}

function copyColumn(from: Block, source: number, to: Block, target: number): void {
  for (let row = 0; row < from.rows; row++) to.data[row * to.stride + target] = from.data[row * from.stride + source];
}

function pickColumns(whole: Block, picked: readonly number[]): Block {
  const part = block(whole.rows, picked.length);
  picked.forEach((column, place) => copyColumn(whole, column, part, place));
  return part;
}

/**
 * Solves for all the columns side by side, until each residual is `tolerance` times its target. The last `probes` columns
 * are taken only as far as `meanLogEigenvalue` needs.
 */
export function conjugateGradients(
  system: LinearSystem,
  targets: Block,
  tolerance: number,
  probes = 0,
): IterativeSolution {
  const solution = block(targets.rows, targets.columns);
  const steps = Array.from({ length: targets.columns }, (): IterativeSolution['steps'][number] => []);
  // The blocks below hold these columns alone.
  let open = [...steps.keys()];
  let [estimate, residual, direction] = [
    block(targets.rows, targets.columns),
    copyBlock(targets),
    system.precondition(targets),
  ];
  let energies = columnDots(residual, direction);
  const [firstSquares, firstEnergies] = [columnDots(residual, residual), energies];

  /** For each open column, how much of the way to its goal it has come, on a logarithmic scale. */
  const progress = (): Float64Array =>
    columnDots(residual, residual).map((square, place) => {
      const column = open[place];
      if (square === 0) return 1;
      return column < targets.columns - probes
        ? Math.log(square / firstSquares[column]) / Math.log(tolerance ** 2)
        : Math.log(energies[place] / firstEnergies[column]) / Math.log(PROBE_ENERGY);
    });

  function retireAllBut(places: number[]): void {
    open.forEach((column, place) => {
      if (!places.includes(place)) copyColumn(estimate, place, solution, column);
    });
    [estimate, residual, direction] = [estimate, residual, direction].map((own) => pickColumns(own, places));
    energies = Float64Array.from(places, (place) => energies[place]);
    open = places.map((place) => open[place]);
  }

  const converged = withProgress('Conjugate gradients', (report) => {
    for (let step = 0; step < MAX_STEPS; step++) {
      const shares = progress();
      const unfinished = [...open.keys()].filter((place) => !(shares[place] >= 1));
      if (unfinished.length < open.length) retireAllBut(unfinished);
      if (open.length === 0) return true;
      report(Math.max(0, Math.min(...shares)));
      const image = system.times(direction);
      const lengths = columnDots(direction, image).map((curvature, place) => energies[place] / curvature);
      if (!lengths.every((length) => length > 0 && length < Infinity)) return false;
      addScaledColumns(estimate, lengths, direction);
      addScaledColumns(
        residual,
        lengths.map((length) => -length),
        image,
      );
      const next = system.precondition(residual);
      const before = energies;
      energies = columnDots(residual, next);
      const kept = energies.map((energy, place) => energy / before[place]);
      addScaledColumns(next, kept, direction);
      direction = next;
      open.forEach((column, place) => steps[column].push({ length: lengths[place], kept: kept[place] }));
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

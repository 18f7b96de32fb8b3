// For kernels that are too large to factorise: preconditioned conjugate gradients over blocks.
import {
  addScaled,
  block,
  type Block,
  conjugateGradients,
  copyBlock,
  dot,
  type IterativeSolution,
  type LinearSystem,
  mean,
  meanLogEigenvalue,
  random,
  rowOf,
  rowsOf,
  subBlock,
  tabulate,
  transpose,
  withProgress,
} from '@bochner/numerics';
import { kernelOperator } from '../engine/operator.js';
import type { Model } from './hyperparameters.js';
import { Nystrom } from './nystrom.js';
import { type Halves, precisionsBy, type Solved, type Training } from './solver.js';

const TOLERANCE = 1e-6;
const HELD_OUT_TOLERANCE = 1e-3;
const MOST_LANDMARKS = 3000;
const LANDMARK_SHARE_OF_MEMORY = 0.1;
// Up to 16 columns cost a product no more than one does.
const [FREE_COLUMNS, LEAST_PROBES, MOST_COLUMNS] = [16, 6, 64];
/** As a share of the mean diagonal entry. Below it, rounding stalls the iteration. */
const LEAST_NOISE = 1e-8;

function solve(system: LinearSystem, targets: Block, tolerance: number, probes = 0): IterativeSolution {
  const result = conjugateGradients(system, targets, tolerance, probes);
  if (result.converged) return result;
  throw new RangeError(
    'gpRegression: conjugate gradients did not converge. The kernel must be positive semi-definite; if it is, give a larger noiseVariance.',
  );
}

function zeroRows(columns: Block, indices: Float64Array): Block {
  for (const index of indices) rowOf(columns, index).fill(0);
  return columns;
}

/** It holds about `bytes`. The log determinant is an estimate, from random probes that are solved beside the targets. */
export function solveIteratively(
  { kernel, noiseVariance, amplitude }: Model,
  { x, y }: Training,
  bytes: number,
): Solved {
  const [size, source] = [y.rows, random(0)];
  const jitter = Math.max(0, LEAST_NOISE * (mean(kernel.diagonal(x)) || 1) - noiseVariance / amplitude);
  const noise = noiseVariance / amplitude + jitter;
  const rank = Math.ceil(
    Math.min(MOST_LANDMARKS, Math.max(size / 3, Math.min(size, 100)), (LANDMARK_SHARE_OF_MEMORY * bytes) / (8 * size)),
  );
  const nystrom = Nystrom.of(kernel, x, noise, rank, source);
  const timesKernel = kernelOperator(kernel.description, x, bytes - 8 * size * rank);
  const system: LinearSystem = {
    times(columns) {
      const image = timesKernel(columns);
      addScaled(image.data, noise, columns.data);
      return image;
    },
    precondition: (columns) => nystrom.solve(columns),
  };

  function halves(rows: Block): Halves {
    const solved = block(rows.rows, size);
    withProgress('Conjugate gradients', (report) => {
      for (let first = 0; first < rows.rows; first += MOST_COLUMNS) {
        report(first / rows.rows);
        const part = transpose(rowsOf(rows, first, MOST_COLUMNS));
        transpose(solve(system, part, TOLERANCE ** 1.5).solution, rowsOf(solved, first, MOST_COLUMNS));
      }
    });
    return [solved, rows];
  }

  const probes = Math.max(LEAST_PROBES, FREE_COLUMNS - y.columns);
  const targets = block(size, y.columns + probes);
  copyBlock(y, subBlock(targets, 0, 0, size, y.columns));
  copyBlock(nystrom.draw(probes, source), subBlock(targets, 0, y.columns));
  const { solution, steps } = solve(system, targets, TOLERANCE, probes);
  const weights = copyBlock(subBlock(solution, 0, 0, size, y.columns));
  return {
    weights,
    squares: dot(weights.data, y.data),
    logDeterminant:
      nystrom.logDeterminant + size * mean(tabulate(probes, (probe) => meanLogEigenvalue(steps[y.columns + probe]))),
    jitter,
    halves,
    precisionsAt: (indices) =>
      precisionsBy(indices, size, (units, first) => {
        const whole = block(units.rows, size);
        copyBlock(units, subBlock(whole, 0, first));
        return halves(whole);
      }),
    heldOutErrors(indices) {
      const reduced = nystrom.without(indices);
      const rest: LinearSystem = {
        times: (columns) => zeroRows(system.times(columns), indices),
        precondition: (columns) => zeroRows(reduced.solve(columns), indices),
      };
      const predicted = timesKernel(solve(rest, zeroRows(copyBlock(y), indices), HELD_OUT_TOLERANCE).solution);
      const errors = block(indices.length, y.columns);
      indices.forEach((index, row) =>
        rowOf(errors, row).set(rowOf(y, index).map((target, output) => target - rowOf(predicted, index)[output])),
      );
      return errors;
    },
  };
}

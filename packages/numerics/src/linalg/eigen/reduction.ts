// A symmetric matrix as Q T Qᵀ, where T is tridiagonal and Q a product of reflections.
import { allocateShared, isShared, requireMemory } from '../../arrays/allocate.js';
import { sum } from '../../arrays/vectors.js';
import { checkpoint } from '../../interrupt.js';
import { isWorthThreads, rangeOfTile, runTiles, runUnbroken, type Task, threadCount } from '../../threads/parallel.js';
import { backend } from '../backend.js';
import { block, type Block, rowOf, rowsOf, subBlock } from '../block.js';
import { multiply, multiplyByTranspose, place, productNanoseconds } from '../operations.js';
import { solveTriangular } from '../triangular.js';
import type { Tridiagonal } from './tridiagonal.js';

export interface Reduction extends Tridiagonal {
  /** Row k holds, from column k + 2 on, the vector of reflection k, whose entry at k + 1 is 1. */
  reflectors: Block;
  /** Reflection k is I − scales[k] · v vᵀ. */
  scales: Float64Array;
}

// LAPACK counts its workspace, of a little over n² numbers, in 32 bits.
const LARGEST = 46_000;
const NS_PER_CUBE = { native: 0.03, portable: 0.08 };
const ALWAYS_HERE_UP_TO = 128;
const PANEL = 64;
const TILE_ROWS = 512;

/** What a step of the eigenproblem of this size costs. */
export function eigenWorkload(size: number): { label: string; nanoseconds: number } {
  const rate = NS_PER_CUBE[backend().name === 'portable' ? 'portable' : 'native'];
  return { label: 'Eigenvalues', nanoseconds: rate * size ** 3 };
}

/** Zeros for a step to fill. That of a large matrix may run on a worker. */
export function outputOf(size: number, length: number): Float64Array {
  return size <= ALWAYS_HERE_UP_TO ? new Float64Array(length) : allocateShared(length);
}

export const reductionTask: Task<{ reductions: Reduction[]; threads: number }> = {
  module: import.meta.url,
  name: 'reductionTask',
  run({ reductions, threads }, tile) {
    const own = reductions[tile];
    backend().tridiagonalize(own.reflectors, own, own.scales, threads);
  },
};

function unreduced(reflectors: Block): Reduction {
  const size = reflectors.rows;
  const room = outputOf(size, 3 * size);
  const [diagonal, beside, scales] = [0, 1, 2].map((part) => room.subarray(part * size, (part + 1) * size));
  return { reflectors, diagonal, beside, scales };
}

function checked(reduction: Reduction): Reduction {
  if (Number.isFinite(sum(reduction.diagonal) + sum(reduction.beside))) return reduction;
  throw new RangeError('Eigenvalues need finite numbers, with room to be summed. Scale the matrix down.');
}

/** Reads the lower triangle alone. `copies` is how many matrices of this size the caller's whole job needs. */
export function tridiagonalize(matrix: Block, copies = 1): Reduction {
  const size = matrix.rows;
  if (size === 0 || size !== matrix.columns || size > LARGEST)
    throw new RangeError(`Eigenvalues need a square matrix of 1 to ${LARGEST} rows, got ${size} × ${matrix.columns}.`);
  requireMemory(`The eigenproblem of ${size} rows`, (1 + copies) * size * size, 'Use fewer examples.');
  const reduction = unreduced(place(matrix, block(size, size, outputOf(size, size * size)), { transposed: true }));
  runUnbroken(reductionTask, { reductions: [reduction], threads: threadCount() }, eigenWorkload(size));
  return checked(reduction);
}

/**
 * Overwrites whole symmetric matrices of one moderate size, each on one thread. A library's own threads meet at every
 * column, which on a busy machine takes far longer than the work.
 */
export function tridiagonalizeEach(matrices: Block[]): Reduction[] {
  const reductions = matrices.map(unreduced);
  const areShared = reductions.every(({ reflectors, diagonal }) => isShared(reflectors.data) && isShared(diagonal));
  const { label, nanoseconds } = eigenWorkload(matrices[0].rows);
  const workload = { label, tiles: matrices.length, nanoseconds: areShared ? matrices.length * nanoseconds : 0 };
  runTiles(reductionTask, { reductions, threads: 1 }, workload);
  return reductions.map(checked);
}

/** Reflections that are applied at once, as I − vectorsᵀ factor⁻ᵀ vectors on the columns from `left` on. */
interface Panel {
  left: number;
  vectors: Block;
  factor: Block;
}

function panelAt({ reflectors, scales }: Reduction, first: number): Panel {
  const vectors = subBlock(reflectors, first, first + 1, Math.min(PANEL, reflectors.rows - 1 - first));
  for (let row = 0; row < vectors.rows; row++) {
    const vector = rowOf(vectors, row);
    if (scales[first + row] === 0) vector.fill(0);
    else vector.fill(0, 0, row)[row] = 1;
  }
  const factor = multiplyByTranspose(vectors, {
    into: block(vectors.rows, vectors.rows, new Float64Array(vectors.rows ** 2)),
  });
  for (let row = 0; row < factor.rows; row++) factor.data[row * (factor.rows + 1)] = 1 / (scales[first + row] || 1);
  return { left: first + 1, vectors, factor };
}

export const reflectionTask: Task<{ rows: Block; panels: Panel[]; transpose: boolean; tiles: number }> = {
  module: import.meta.url,
  name: 'reflectionTask',
  run({ rows, panels, transpose, tiles }, tile) {
    const own = rowsOf(rows, ...rangeOfTile(rows.rows, tiles, tile));
    const room = new Float64Array(own.rows * PANEL);
    for (const { left, vectors, factor } of panels) {
      checkpoint();
      const part = subBlock(own, 0, left);
      const along = multiply(part, vectors, { into: block(own.rows, vectors.rows, room), transposeB: true });
      solveTriangular(factor, along, { side: 'right', transpose });
      multiply(along, vectors, { into: part, scale: -1, keep: 1 });
    }
  },
};

/** rows ← rows · Q, which takes vectors into the basis of T, or with `back` rows · Qᵀ. */
export function reflect(reduction: Reduction, rows: Block, { back = false } = {}): Block {
  const { length } = reduction.diagonal;
  const panels = Array.from({ length: Math.ceil((length - 1) / PANEL) }, (_, at) => panelAt(reduction, at * PANEL));
  const nanoseconds = isShared(rows.data) ? productNanoseconds(rows, length) : 0;
  const threads = isWorthThreads(nanoseconds) ? Math.min(threadCount(), Math.ceil(rows.rows / 32)) : 1;
  const tiles = threads * Math.ceil(rows.rows / threads / TILE_ROWS);
  const input = { rows, panels: back ? panels.reverse() : panels, transpose: !back, tiles };
  runTiles(reflectionTask, input, { label: 'Eigenvectors', nanoseconds, tiles });
  return rows;
}

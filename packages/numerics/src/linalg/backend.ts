import { platform } from '#platform';
import type { Block } from './block.js';
import type { Tridiagonal } from './eigen/tridiagonal.js';
import { portableBackend } from './portable.js';

/** The result is `scale` times the new term plus `keep` times the old contents, which are not read if `keep` is 0. */
export interface Update {
  scale: number;
  keep: number;
  transposeA: boolean;
}

export interface ProductForm extends Update {
  transposeB: boolean;
}

/** Which side of the unknown the triangular matrix stands on, and whether it is transposed. */
export interface SolveForm {
  side: 'left' | 'right';
  transpose: boolean;
}

/** Dense linear algebra in place, on one thread unless it is given more. Symmetric and triangular matrices use their lower triangle alone. */
export interface Backend {
  name: string;
  /** c ← a b. */
  product(c: Block, a: Block, b: Block, form: ProductForm): void;
  /** c ← a aᵀ. */
  rankUpdate(c: Block, a: Block, form: Update): void;
  /** b ← L⁻¹ b, or b L⁻¹. */
  solveTriangular(lower: Block, b: Block, form: SolveForm): void;
  /** to ← from, or its transpose. Only some libraries have it. */
  copy?(from: Block, to: Block, transposed: boolean): void;
  /** The inner product of `a` with the start of `b`. Only some libraries have this and the next. */
  dot?(a: Float64Array, b: Float64Array): number;
  /** The start of target += scale · source. */
  addScaled?(target: Float64Array, scale: number, source: Float64Array): void;
  /** a ← L, where L Lᵀ = a. False if `a` is not positive definite. */
  cholesky(a: Block): boolean;
  /** Reduces `a`, of which this alone reads the upper triangle, and leaves there the reflectors of a `Reduction`. */
  tridiagonalize(a: Block, into: Tridiagonal, scales: Float64Array, threads: number): void;
  /** Replaces the diagonal by the eigenvalues in ascending order, and `vectors`, which are zeros, by the eigenvectors as rows. */
  tridiagonalVectors(matrix: Tridiagonal, vectors: Block, threads: number): void;
}

let chosen: Backend | undefined;

export function hasBackend(): boolean {
  return chosen !== undefined;
}

/** The native back end if the machine has one, else the portable one. */
export function backend(): Backend {
  chosen ??= platform.nativeBackend() ?? portableBackend;
  return chosen;
}

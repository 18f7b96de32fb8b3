// Factorising and solving by halves puts nearly all the work into products. Both the portable back end and the
// threads use it, each with its own products and its own routine for the small pieces.
import type { Backend, SolveForm } from './backend.js';
import { type Block, rowsOf, subBlock } from './block.js';

export interface Halving {
  /** Pieces up to this size go to `small`. */
  smallest: number;
  small: Pick<Backend, 'cholesky' | 'solveTriangular'>;
  large: Pick<Backend, 'product' | 'rankUpdate'>;
}

function halves(square: Block): { size: number; first: Block; below: Block; second: Block } {
  const size = 8 * Math.ceil(square.rows / 16);
  return {
    size,
    first: subBlock(square, 0, 0, size, size),
    below: subBlock(square, size, 0, Infinity, size),
    second: subBlock(square, size, size),
  };
}

export function solveByHalves(how: Halving, lower: Block, b: Block, form: SolveForm): void {
  if (lower.rows <= how.smallest) return how.small.solveTriangular(lower, b, form);
  const { size, first, below, second } = halves(lower);
  const onRight = form.side === 'right';
  const parts = [
    { triangle: first, unknown: rowsOf(b, 0, size, onRight) },
    { triangle: second, unknown: rowsOf(b, size, Infinity, onRight) },
  ];
  const [early, late] = onRight === form.transpose ? parts : parts.reverse();
  solveByHalves(how, early.triangle, early.unknown, form);
  const update = { scale: -1, keep: 1, transposeA: !onRight && form.transpose, transposeB: onRight && form.transpose };
  if (onRight) how.large.product(late.unknown, early.unknown, below, update);
  else how.large.product(late.unknown, below, early.unknown, update);
  solveByHalves(how, late.triangle, late.unknown, form);
}

export function choleskyByHalves(how: Halving, a: Block, solve = solveByHalves.bind(null, how)): boolean {
  if (a.rows <= how.smallest) return how.small.cholesky(a);
  const { first, below, second } = halves(a);
  if (!choleskyByHalves(how, first, solve)) return false;
  solve(first, below, { side: 'right', transpose: true });
  how.large.rankUpdate(second, below, { scale: -1, keep: 1, transposeA: false });
  return choleskyByHalves(how, second, solve);
}

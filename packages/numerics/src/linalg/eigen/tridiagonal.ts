import { extent } from '../../arrays/vectors.js';
import { checkpoint } from '../../interrupt.js';

/** A symmetric tridiagonal matrix. `beside[i]` joins i and i + 1, and its last entry is 0. */
export interface Tridiagonal {
  diagonal: Float64Array;
  beside: Float64Array;
}

const NEGLIGIBLE_SQUARE = (Number.EPSILON / 2) ** 2;
const MOST_SWEEPS_PER_VALUE = 60;
const RESCALING = 2 ** 200;

/** The power of two nearest in size to the largest of the values. Dividing by it rounds nothing. */
export function unitOf(...lists: Float64Array[]): number {
  const largest = Math.max(...lists.flatMap(extent).map(Math.abs));
  return 2 ** Math.max(-1000, Math.floor(Math.log2(largest) - 1e-9));
}

/** The eigenvalue of [[first, √square], [√square, last]] that is nearer to `last`. */
export function wilkinsonShift(first: number, last: number, square: number): number {
  const half = (first - last) / 2;
  return last - square / (half + (half < 0 ? -1 : 1) * Math.sqrt(half * half + square));
}

/**
 * One QR step on the rows from `first` to `last`, without square roots. It is that of Pal, Walker and Kahan, written in
 * the shifted matrix's leading minors so that no division waits for another. Gives the row after the last split.
 */
function sweep(diagonal: Float64Array, squares: Float64Array, first: number, last: number): number {
  const shift = wilkinsonShift(diagonal[last - 1], diagonal[last], squares[last - 1]);
  let minor = diagonal[first] - shift;
  let minorBefore = 1;
  let norm = 1;
  let inverse = 1;
  let pivot = minor;
  let sineSquare = 0;
  let start = first;
  for (let k = first; k < last; k++) {
    const square = squares[k];
    const below = square * norm;
    const next = (diagonal[k + 1] - shift) * minor - square * minorBefore;
    norm = minor * minor + below;
    if (k > first && (squares[k - 1] = sineSquare * norm * inverse) <= NEGLIGIBLE_SQUARE) start = k;
    inverse = 1 / norm;
    sineSquare = below * inverse;
    const nextPivot = minor * next * inverse;
    diagonal[k] = pivot + (diagonal[k + 1] - nextPivot);
    pivot = nextPivot;
    minorBefore = minor;
    minor = next;
    if (norm > RESCALING || inverse > RESCALING) {
      const factor = norm > 1 ? 2 ** -100 : 2 ** 100;
      minor *= factor;
      minorBefore *= factor;
      norm *= factor * factor;
      inverse = 1 / norm;
    }
  }
  squares[last - 1] = sineSquare * minor * minor * inverse;
  diagonal[last] = shift + pivot;
  return start;
}

/** In ascending order, to within rounding of the largest. */
export function tridiagonalEigenvalues({ diagonal, beside }: Tridiagonal): Float64Array {
  const unit = unitOf(diagonal, beside);
  const values = diagonal.map((value) => value / unit);
  const squares = beside.map((value) => (value / unit) ** 2);
  let sweepsLeft = MOST_SWEEPS_PER_VALUE * values.length;
  for (let last = values.length - 1, first = last; last > 0; last--) {
    checkpoint();
    if (first >= last) for (first = last; first > 0 && squares[first - 1] > NEGLIGIBLE_SQUARE;) first--;
    while (first < last && squares[last - 1] > NEGLIGIBLE_SQUARE) {
      if (sweepsLeft-- === 0) throw new Error('The eigenproblem did not converge.');
      first = sweep(values, squares, first, last);
    }
  }
  return values.sort().map((value) => value * unit);
}

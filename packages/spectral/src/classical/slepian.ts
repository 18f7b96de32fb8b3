// Slepian's tapers are the leading eigenvectors of a tridiagonal matrix. Bisection and inverse iteration find each in O(n).
import {
  checkpoint,
  dot,
  is,
  laggedProducts,
  type NDArray,
  readOptions,
  sum,
  tabulate,
  zeros,
} from '@bochner/numerics';

interface Tridiagonal {
  diagonal: Float64Array;
  /** Entry i lies between rows i − 1 and i. */
  beside: Float64Array;
}

/** Fills `pivots` for the matrix less `shift`, and counts the eigenvalues above `shift`. */
function eliminate({ diagonal, beside }: Tridiagonal, shift: number, pivots: Float64Array): number {
  let above = 0;
  for (let i = 0, pivot = 1; i < diagonal.length; i++) {
    pivots[i] = pivot = diagonal[i] - shift - (beside[i] * beside[i]) / pivot || 1e-30;
    if (pivot > 0) above++;
  }
  return above;
}

function eigenvector(matrix: Tridiagonal, rank: number, nw: number): Float64Array {
  const { beside } = matrix;
  const size = beside.length;
  const pivots = new Float64Array(size);
  // The leading eigenvalues lie a little below n²/4, at least about 1 apart.
  let [low, high] = [(size * size) / 4 - 4 * (Math.PI * nw + rank + 1) ** 2, (size * size) / 4];
  while (high - low > 1e-4 + 1e-15 * high) {
    checkpoint();
    const middle = (low + high) / 2;
    if (eliminate(matrix, middle, pivots) > rank) low = middle;
    else high = middle;
  }
  const vector = tabulate(size, (i) => Math.sin(((rank + 1) * Math.PI * (i + 0.3)) / size) + 0.1);
  for (let round = 0; round < 4; round++) {
    for (let i = 1; i < size; i++) vector[i] -= (beside[i] / pivots[i - 1]) * vector[i - 1];
    vector[size - 1] /= pivots[size - 1];
    for (let i = size - 2; i >= 0; i--) vector[i] = (vector[i] - beside[i + 1] * vector[i + 1]) / pivots[i];
    const norm = Math.sqrt(dot(vector, vector));
    for (let i = 0; i < size; i++) vector[i] /= norm;
  }
  // SciPy's signs: an even taper has a positive sum, and an odd one begins with a positive lobe.
  const lead =
    rank % 2 === 0 ? sum(vector) : (vector.find((value) => value * value > Math.max(1e-7, 1 / size)) ?? vector[0]);
  return lead < 0 ? vector.map((value) => -value) : vector;
}

export interface SlepianOptions {
  /** The product of the length and the half-bandwidth. Default 4. */
  nw?: number;
  /** How many. Default 2 · nw − 1. */
  tapers?: number;
}

export const SLEPIAN_RULES = { nw: is.positive.or(4), tapers: is.integer(1, 1000) };

/** The discrete prolate spheroidal sequences of unit norm, one a row, and the share of each one's energy in the band. */
export function slepianTapers(
  length: number,
  options: SlepianOptions = {},
): { tapers: NDArray; concentrations: Float64Array } {
  readOptions('slepianTapers', { length }, { length: is.integer(2, 2 ** 23).needed() });
  const { nw, tapers: count = Math.max(1, Math.floor(2 * nw) - 1) } = readOptions(
    'slepianTapers',
    options,
    SLEPIAN_RULES,
  );
  if (2 * nw >= length || count > length) {
    throw new RangeError(
      `Slepian tapers of ${length} samples need nw below ${length / 2} and at most ${length} tapers, got ${nw} and ${count}.`,
    );
  }
  const band = (2 * Math.PI * nw) / length;
  const matrix = {
    diagonal: tabulate(length, (i) => ((length - 1 - 2 * i) / 2) ** 2 * Math.cos(band)),
    beside: tabulate(length, (i) => (i * (length - i)) / 2),
  };
  const sinc = tabulate(length, (lag) => (lag === 0 ? band : (2 * Math.sin(band * lag)) / lag) / Math.PI);
  const tapers = zeros([count, length]);
  const concentrations = tabulate(count, (rank) => {
    const taper = eigenvector(matrix, rank, nw);
    tapers.data.set(taper, rank * length);
    return dot(laggedProducts(taper, length - 1), sinc);
  });
  return { tapers, concentrations };
}

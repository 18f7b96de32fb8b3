import { addScaled, sum, tabulate } from '@bochner/numerics';
import { MAX_EIGENVECTORS, type StoredMatrix } from '../figure.js';
import { unpack } from '../values.js';
import { domainOf, positive } from './axes.js';
import { formatNumber } from './format.js';
import { requireCells } from './limits.js';
import type { Fact, Layer, Panel, Settings } from './scene.js';

const FULL = 'full';

function vectorCount({ eigenvalues, eigenvectors }: StoredMatrix): number {
  return eigenvalues && eigenvectors ? Math.floor(unpack(eigenvectors).length / unpack(eigenvalues).length) : 0;
}

/** How many leading components the reader wants the matrices made of. Nothing, for the matrices themselves. */
export function chooseRank(matrices: StoredMatrix[], settings: Settings): number | undefined {
  const ranks = Array.from({ length: Math.min(MAX_EIGENVECTORS, ...matrices.map(vectorCount)) }, (_, index) =>
    String(index + 1),
  );
  return Number(settings.choose('slider', 'rank', 'Rank', [...ranks, FULL], FULL)) || undefined;
}

/** Σ λ v vᵀ over the first `rank` eigenvalues. */
export function truncated({ eigenvalues, eigenvectors }: StoredMatrix, size: number, rank: number): Float64Array {
  const [values, vectors] = [requireCells(unpack(eigenvalues!), size), unpack(eigenvectors!)];
  const matrix = new Float64Array(size * size);
  for (let k = 0; k < rank; k++) {
    const vector = vectors.subarray(k * size, (k + 1) * size);
    for (let row = 0; row < size; row++)
      addScaled(matrix.subarray(row * size, (row + 1) * size), values[k] * vector[row], vector);
  }
  return matrix;
}

/** The eigenvalues of each matrix, with those that are kept marked. Clicking one chooses the rank. */
export function eigenvaluePanel(
  named: [label: string, matrix: StoredMatrix][],
  rank: number | undefined,
  { isReduced, all }: { isReduced: boolean; all: StoredMatrix[] },
): Panel {
  const layers = named.flatMap(([label, matrix]): Layer[] => {
    const values = unpack(matrix.eigenvalues!);
    const [x, y] = [tabulate(values.length, (at) => at + 1), positive(values)];
    const vectors = vectorCount(matrix);
    const line: Layer = {
      mark: 'line',
      label,
      x,
      y,
      describe: (at) => [
        ['', label],
        [`Eigenvalue ${at + 1}`, formatNumber(values[at], 4)],
        ['Share of the trace', `${formatNumber((100 * sum(values.subarray(0, at + 1))) / sum(values), 3)}% up to here`],
        ...(at < vectors ? [['Click', at + 1 === rank ? 'to show all again' : 'to keep these alone'] as Fact] : []),
      ],
      pick: vectors > 0 ? (at) => ({ rank: at < vectors && at + 1 !== rank ? String(at + 1) : FULL }) : undefined,
    };
    return [line, { mark: 'points', label, x: x.subarray(0, rank ?? 0), y: y.subarray(0, rank ?? 0) }];
  });
  const lists = all.flatMap(({ eigenvalues }) => (eigenvalues ? [unpack(eigenvalues)] : []));
  return {
    title: isReduced ? 'Eigenvalues of the part shown' : 'Eigenvalues',
    x: {
      title: 'Rank',
      log: true,
      domain: domainOf(
        layers.map(({ x }) => x),
        true,
        0.03,
      ),
      link: 'rank',
    },
    y: { title: 'Eigenvalue', log: true, domain: domainOf(lists, true, 0.05) },
    layers,
  };
}

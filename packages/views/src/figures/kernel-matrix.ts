import type { KernelMatrix } from '@bochner/kernels';
import { block, type Examples, extent, spreadOver, symmetricEigen, tabulate } from '@bochner/numerics';
import { type KernelView, MAX_EIGENVECTORS, type StoredMatrix } from '../figure.js';
import { formatNumber } from '../scenes/format.js';
import { labelOrder } from '../scenes/ordering.js';
import { pack } from '../values.js';
import { imageShapeOf, storeExamples } from './examples.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

// For all the panels together, which keeps the output under 1 MB.
const MAX_CELLS = 60_000;
const MAX_SIDE = 200;
const EXTREMES = 3;

function areSame(a: Examples, b: Examples): boolean {
  return a.shape[0] === b.shape[0] && (a.data === b.data || a.data.every((value, at) => value === b.data[at]));
}

/** The rows and columns of the highest and lowest entries. In a symmetric matrix the diagonal competes on its own. */
function extremesOf({ data, shape: [rows, columns], columnInputs }: KernelMatrix): [number, number][] {
  const [highs, lows, diagonal]: [row: number, value: number][][] = [[], [], []];
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * columns, row * columns + (columnInputs ? columns : row)];
    const own = data.subarray(start, end);
    const [low, high] = extent(own);
    if (low <= high) highs.push([row, high]);
    if (low <= high) lows.push([row, low]);
    if (!columnInputs) diagonal.push([row, data[end]]);
  }
  const first = (entries: [number, number][], sign: number, count: number): [number, number][] =>
    entries
      .sort((a, b) => sign * (b[1] - a[1]))
      .slice(0, count)
      .map(([row, value]) => [row, entries === diagonal ? row : data.indexOf(value, row * columns) - row * columns]);
  return [
    ...first(highs, 1, 1),
    ...first(lows, -1, 1),
    ...first(diagonal, 1, 1),
    ...first(diagonal, -1, 1),
    ...first(highs, 1, EXTREMES),
    ...first(lows, -1, EXTREMES),
  ];
}

/** At most `side` examples: those that must be seen, and an even share of each label's. */
function sampleOf({ shape: [count], labels }: Examples, wanted: () => number[], side: number): number[] {
  if (count <= side) return Array.from({ length: count }, (_, index) => index);
  const needed = new Set([...new Set(wanted())].slice(0, Math.floor(side / 3)));
  const others = labelOrder(count, labels).filter((index) => !needed.has(index));
  const spread = Array.from(spreadOver(others.length, side - needed.size), (place) => others[place]);
  return [...needed, ...spread].sort((a, b) => a - b);
}

/** Holds the examples that several matrices share, and cuts each matrix down to them. */
export class MatrixStore {
  readonly #inputs: Examples[] = [];
  readonly #samples: number[][];

  constructor(matrices: KernelMatrix[], cellsForEach: number) {
    for (const inputs of matrices.flatMap(({ rowInputs, columnInputs }) => [rowInputs, columnInputs ?? rowInputs])) {
      const place = this.#placeOf(inputs);
      if (place < 0) this.#inputs.push(inputs);
      else if (!this.#inputs[place].labels) this.#inputs[place] = inputs;
    }
    const side = Math.min(MAX_SIDE, Math.floor(Math.sqrt(cellsForEach)));
    this.#samples = this.#inputs.map((inputs, place) => {
      const wanted = (matrix: KernelMatrix): number[] => {
        const { rows, columns = rows } = this.placesOf(matrix);
        if (rows !== place && columns !== place) return [];
        return extremesOf(matrix).flatMap((entry) => entry.filter((_, axis) => [rows, columns][axis] === place));
      };
      // Each matrix's first extremes come before any matrix's later ones.
      const inTurn = (): number[] =>
        matrices
          .flatMap((matrix) => wanted(matrix).map((index, rank) => ({ index, rank })))
          .sort((a, b) => a.rank - b.rank)
          .map(({ index }) => index);
      return sampleOf(inputs, inTurn, side);
    });
  }

  #placeOf(inputs: Examples): number {
    return this.#inputs.findIndex((known) => known.data.length === inputs.data.length && areSame(known, inputs));
  }

  placesOf({ rowInputs, columnInputs }: KernelMatrix): { rows: number; columns?: number } {
    return { rows: this.#placeOf(rowInputs), columns: columnInputs && this.#placeOf(columnInputs) };
  }

  view(options: PlotOptions): Pick<KernelView, 'type' | 'sets' | 'order'> {
    const sets = this.#inputs.map((inputs, place) =>
      storeExamples(inputs, this.#samples[place], {
        labels: inputs.labels,
        image: imageShapeOf(inputs, options.imageShape),
        share: 1 / this.#inputs.length,
      }),
    );
    return { type: 'kernel', sets, order: options.order ?? 'label' };
  }

  /** Says so, if the matrix is reduced. */
  notes(matrix: KernelMatrix, name: string): string[] {
    const { rows, columns = rows } = this.placesOf(matrix);
    const shape = [this.#samples[rows].length, this.#samples[columns].length];
    if (shape[0] * shape[1] === matrix.data.length) return [];
    const written = (sizes: readonly number[]): string => sizes.map((size) => size.toLocaleString('en')).join(' × ');
    return [
      `${name} is reduced from ${written(matrix.shape)} to ${written(shape)}: an even share of the examples, and those with the extreme values.`,
    ];
  }

  store(matrix: KernelMatrix, title: string, digits: number, eigen?: 'values' | 'vectors'): StoredMatrix {
    const places = this.placesOf(matrix);
    const [rows, columns] = [this.#samples[places.rows], this.#samples[places.columns ?? places.rows]];
    const [width, stride] = [columns.length, matrix.shape[1]];
    const part = tabulate(
      rows.length * width,
      (at) => matrix.data[rows[Math.floor(at / width)] * stride + columns[at % width]],
    );
    if (matrix.columnInputs) return { title, values: pack(part, digits) };
    const triangle = new Float64Array((width * (width + 1)) / 2);
    for (let row = 0; row < width; row++)
      triangle.set(part.subarray(row * width, row * width + row + 1), (row * (row + 1)) / 2);
    const stored = { title, values: pack(triangle, digits) };
    if (!eigen || width < 2) return stored;
    const { values, vectors } = symmetricEigen(block(width, width, part), { vectors: eigen === 'vectors' });
    const leading = Math.min(MAX_EIGENVECTORS, width - 1);
    const entry = (at: number): number => vectors.data[(width - 1 - Math.floor(at / width)) * width + (at % width)];
    return {
      ...stored,
      eigenvalues: pack(
        values.toReversed().map((value) => (value > 1e-14 * values[width - 1] ? value : 0)),
        4,
      ),
      eigenvectors: eigen === 'vectors' ? pack(tabulate(leading * width, entry), 4) : undefined,
    };
  }
}

/** Kernel matrices side by side, on one colour scale. */
export function drawMatrices(matrices: KernelMatrix[], options: PlotOptions): Drawing {
  const { controls = true, difference = false } = options;
  const titles = labelsOf(
    matrices.map(({ name }) => name),
    options,
  );
  const store = new MatrixStore(matrices, MAX_CELLS / (matrices.length + Number(difference)));
  const showsEigenvalues = options.eigenvalues ?? (controls && matrices.length === 1);
  const eigen = controls ? 'vectors' : showsEigenvalues ? 'values' : undefined;
  const panels = matrices.map((matrix, index) => ({
    ...store.store(matrix, titles[index], 5, eigen),
    ...store.placesOf(matrix),
  }));
  const [first, second] = panels;
  if (difference && !(panels.length === 2 && first.rows === second.rows && first.columns === second.columns))
    throw new RangeError('plot: a difference needs exactly two matrices of the same inputs.');
  const summaries = matrices.map(({ shape, data }, index) => {
    const [low, high] = extent(data).map((end) => formatNumber(end, 3));
    return `${titles[index]}: ${shape.join(' × ')}, from ${low} to ${high}.`;
  });
  return {
    title: '',
    description: `Heat map. ${summaries.join(' ')}`,
    notes: matrices.flatMap((matrix, index) =>
      store.notes(
        matrix,
        matrices.length > 1 && new Set(matrices.map(({ shape }) => `${shape}`)).size === 1
          ? 'Each matrix'
          : titles[index],
      ),
    ),
    view: { ...store.view(options), panels, showsDifference: difference, showsEigenvalues },
  };
}
drawMatrices.kinds = ['kernelMatrix'];

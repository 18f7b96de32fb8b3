import type { KernelMatrix } from '@bochner/kernels';
import { type Examples, extent } from '@bochner/numerics';
import type { Drawing, MatrixAxis, MatrixView } from '../figure.js';
import { labelsOf, type PlotOptions } from './options.js';
import { rounded } from './reduce.js';

const MAX_CELLS = 20000;
const MAX_SIDE = 125;
const MAX_GROUPS = 20;

/** For each row or column that is drawn, the examples that it averages. */
function arrange({ shape, labels }: Examples, side: number, sort: boolean): { runs: number[][]; axis: MatrixAxis } {
  const order = Array.from({ length: shape[0] }, (_, index) => index);
  const sorted = sort && labels !== undefined;
  if (sorted) order.sort((a, b) => (labels[a] < labels[b] ? -1 : Number(labels[a] > labels[b])));
  const length = Math.ceil(order.length / side);
  const runs = Array.from({ length: Math.ceil(order.length / length) }, (_, index) =>
    order.slice(index * length, (index + 1) * length),
  );
  const names = runs.map((run) => {
    const which =
      run.length === 1
        ? `example ${run[0]}`
        : sorted
          ? `${run.length} examples`
          : `examples ${run[0]} to ${run.at(-1)}`;
    const own = [...new Set(labels && run.map((index) => labels[index]))];
    return own.length === 0 || own.length > 2 ? which : `${which}, label ${own.join(' and ')}`;
  });
  const groups = sorted
    ? order.flatMap((index, place) =>
        place > 0 && labels[index] === labels[order[place - 1]]
          ? []
          : [{ label: String(labels[index]), start: place / length }],
      )
    : [];
  const title = sorted ? 'Examples, sorted by label' : length > 1 ? `Examples, in runs of ${length}` : 'Example';
  return { runs, axis: { title, names, groups: sorted && groups.length <= MAX_GROUPS ? groups : undefined } };
}

function averages({ data, shape }: KernelMatrix, rows: number[][], columns: number[][]): number[] {
  return rows.flatMap((rowRun) =>
    columns.map((columnRun) => {
      let total = 0;
      for (const row of rowRun) for (const column of columnRun) total += data[row * shape[1] + column];
      return total / (rowRun.length * columnRun.length);
    }),
  );
}

/** Kernel matrices side by side, on one colour scale. */
export function drawMatrices(
  matrices: KernelMatrix[],
  options: PlotOptions,
  cells = MAX_CELLS,
  digits?: number,
): Drawing & { view: MatrixView } {
  const titles = labelsOf(
    matrices.map(({ name }) => name),
    options,
  );
  const side = Math.min(MAX_SIDE, Math.floor(Math.sqrt(cells / matrices.length)));
  const notes: string[] = [];
  const panels = matrices.map((matrix, index) => {
    const [rows, columns] = [matrix.rowInputs, matrix.columnInputs ?? matrix.rowInputs].map((inputs) =>
      arrange(inputs, side, options.sortByLabel ?? true),
    );
    const values = averages(matrix, rows.runs, columns.runs);
    if (values.length < matrix.data.length) {
      notes.push(
        `${titles[index]} is reduced from ${matrix.shape.join(' × ')} to ${rows.runs.length} × ${columns.runs.length}: each cell is a mean.`,
      );
    }
    return {
      title: titles[index],
      rows: rows.axis,
      columns: columns.axis,
      symmetric: !matrix.columnInputs,
      values: rounded(values, digits),
    };
  });
  const summaries = matrices.map(
    ({ shape, data }, index) =>
      `${titles[index]}: ${shape.join(' × ')}, from ${rounded(extent(data), 3).join(' to ')}.`,
  );
  return { title: '', description: `Heat map. ${summaries.join(' ')}`, notes, view: { type: 'matrix', panels } };
}

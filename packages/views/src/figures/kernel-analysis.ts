import type { Eigenvalues, PhaseDiagram, Propagation } from '@bochner/kernels';
import type { GridAxis } from '../figure.js';
import { pack } from '../values.js';
import { chartOf, counting, type DraftPanel, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

const MAX_CELLS = 40_000;

export function drawEigenvalues(results: Eigenvalues[], options: PlotOptions): Drawing {
  const notes: string[] = [];
  const labels = labelsOf(
    results.map(({ name }) => name),
    options,
  );
  const layers = results.map(({ values }, index) => {
    const y = values.filter((value) => value > 1e-14 * values[0]);
    if (y.length < values.length)
      notes.push(
        `${labels[index]}: ${values.length - y.length} eigenvalues are zero within rounding, or negative, and are left out.`,
      );
    return layer('line', labels[index], { x: counting(y.length, 1), y });
  });
  return chartOf(
    `Eigenvalues against their rank: ${labels.join('; ')}.`,
    [{ xTitle: 'Rank', yTitle: 'Eigenvalue', yLog: true, layers }],
    notes,
  );
}
drawEigenvalues.kinds = ['eigenvalues'];

export function drawPropagation(results: Propagation[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    results.map(({ name, chi }) => `${name}, χ = ${chi.toFixed(2)}`),
    options,
  );
  const panel = (field: 'variance' | 'correlation', yTitle: string): DraftPanel => ({
    xTitle: 'Layer',
    yTitle,
    yLog: field === 'variance',
    layers: results.map((result, index) =>
      layer('line', labels[index], { x: counting(result[field].length, 1), y: result[field] }),
    ),
  });
  return chartOf(`Variance and correlation against depth: ${labels.join('; ')}.`, [
    panel('variance', 'Variance'),
    panel('correlation', 'Correlation of two inputs'),
  ]);
}
drawPropagation.kinds = ['propagation'];

function axisOf(title: string, values: Float64Array, run: number): GridAxis {
  const count = Math.ceil(values.length / run);
  const half = (run * (values[1] - values[0])) / 2;
  return { title, count, extent: [values[0] - half, values[(count - 1) * run] + half] };
}

export function drawPhases(results: PhaseDiagram[], options: PlotOptions): Drawing {
  const titles = labelsOf(
    results.map(({ name }) => `${name}: ordered (blue) and chaotic (red)`),
    options,
  );
  const notes: string[] = [];
  const panels = results.map(({ weightVariance, biasVariance, chi, critical }, index) => {
    const points = weightVariance.length;
    const run = Math.ceil(points / Math.sqrt(MAX_CELLS / results.length));
    if (run > 1) notes.push(`The grid is reduced to one point in ${run} along each axis.`);
    return {
      title: titles[index],
      rows: axisOf('Bias variance', biasVariance, run),
      columns: axisOf('Weight variance', weightVariance, run),
      values: pack(
        chi.data.filter((_, at) => (at % points) % run === 0 && Math.floor(at / points) % run === 0),
        4,
      ),
      line: { label: 'Edge of chaos', x: pack(Float64Array.from(critical, (at) => at ?? NaN)), y: pack(biasVariance) },
    };
  });
  return {
    title: '',
    description: `χ over the weight and bias variances. ${titles.join('; ')}.`,
    notes,
    view: { type: 'heatMap', valueTitle: 'χ', midpoint: 1, panels },
  };
}
drawPhases.kinds = ['phaseDiagram'];

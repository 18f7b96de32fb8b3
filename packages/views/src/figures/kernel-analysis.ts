import type { Eigenvalues, PhaseDiagram, Propagation } from '@bochner/kernels';
import type { ChartPanel, Drawing, MatrixAxis } from '../figure.js';
import { ChartMaker, counting } from './chart.js';
import { labelsOf, type PlotOptions } from './options.js';
import { rounded } from './reduce.js';

export function drawEigenvalues(results: Eigenvalues[], options: PlotOptions): Drawing {
  const chart = new ChartMaker();
  const labels = labelsOf(
    results.map(({ name }) => name),
    options,
  );
  const layers = results.map(({ values }, index) => {
    const y = values.filter((value) => value > 1e-14 * values[0]);
    if (y.length < values.length)
      chart.notes.push(
        `${labels[index]}: ${values.length - y.length} eigenvalues are zero within rounding, or negative, and are left out.`,
      );
    return chart.layer('line', labels[index], { x: counting(y.length, 1), y });
  });
  return chart.drawing(`Eigenvalues against their rank: ${labels.join('; ')}.`, [
    { xTitle: 'Rank', yTitle: 'Eigenvalue', yLog: true, layers },
  ]);
}

export function drawPropagation(results: Propagation[], options: PlotOptions): Drawing {
  const chart = new ChartMaker();
  const labels = labelsOf(
    results.map(({ name, chi }) => `${name}, χ = ${chi.toFixed(2)}`),
    options,
  );
  const panel = (field: 'variance' | 'correlation', yTitle: string): ChartPanel => ({
    xTitle: 'Layer',
    yTitle,
    yLog: field === 'variance',
    layers: results.map((result, index) =>
      chart.layer('line', labels[index], { x: counting(result[field].length, 1), y: result[field] }),
    ),
  });
  return chart.drawing(`Variance and correlation against depth: ${labels.join('; ')}.`, [
    panel('variance', 'Variance'),
    panel('correlation', 'Correlation of two inputs'),
  ]);
}

function axisOf(title: string, values: Float64Array): MatrixAxis {
  const half = (values[1] - values[0]) / 2;
  return { title, names: rounded(values, 4).map(String), extent: [values[0] - half, values[values.length - 1] + half] };
}

export function drawPhases(results: PhaseDiagram[], options: PlotOptions): Drawing {
  const titles = labelsOf(
    results.map(({ name }) => `${name}: ordered (blue) and chaotic (red)`),
    options,
  );
  const panels = results.map(({ weightVariance, biasVariance, chi }, index) => ({
    title: titles[index],
    rows: axisOf('Bias variance', biasVariance),
    columns: axisOf('Weight variance', weightVariance),
    symmetric: false,
    values: rounded(chi.data, 4),
  }));
  return {
    title: '',
    description: `χ over the weight and bias variances. ${titles.join('; ')}.`,
    view: { type: 'matrix', valueTitle: 'χ', midpoint: 1, panels },
  };
}

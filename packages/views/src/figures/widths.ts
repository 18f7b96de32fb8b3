import type { WidthComparison, WidthRuns } from '@bochner/ntk-dynamics';
import { blockOf, columnOf, type NDArray, quantiles, rowOf, rowQuantiles, transpose } from '@bochner/numerics';
import type { ChartPanel, Drawing } from '../figure.js';
import { ChartMaker, counting } from './chart.js';
import { lossLayer } from './losses.js';
import { drawMatrices } from './matrix.js';
import { isLogarithmic, type PlotOptions } from './options.js';

// For all the frames together, which keeps the output under 1 MB.
const MAX_CELLS = 100_000;
const DIGITS = 3;
const SEEDS_NOTE = 'Medians over the seeds, with their range.';

const nameOf = ({ width }: WidthRuns): string => `Width ${width}`;

function overSeeds(values: NDArray): { y: Float64Array; lower: Float64Array; upper: Float64Array } {
  const [lower, y, upper] = rowQuantiles(transpose(blockOf(values)), [0, 0.5, 1]);
  return { y, lower, upper };
}

function summary({ rate }: WidthComparison): string {
  return `The distance from the limit goes as the width to the power ${rate.start.toFixed(2)} at the start, and ${rate.end.toFixed(2)} at the end.`;
}

function kernels(comparison: WidthComparison, { sortByLabel }: PlotOptions): Drawing {
  const { runs, limit, times, kernelTimes } = comparison;
  const drawings = Array.from(kernelTimes, (time, frame) => {
    const labels = runs.map(
      (run) => `${nameOf(run)}, step ${time}: ${run.distance.get(0, times.indexOf(time)).toPrecision(3)} away`,
    );
    const matrices = [...runs.map((run) => run.kernels[frame]), limit];
    return drawMatrices(
      matrices,
      { sortByLabel, labels: [...labels, 'Infinite width'] },
      MAX_CELLS / kernelTimes.length,
      DIGITS,
    );
  });
  const frames = drawings.map(({ view: { panels } }, frame) => ({
    label: `step ${kernelTimes[frame]}`,
    panels: panels.slice(0, -1).map(({ title, values }) => ({ title, values })),
  }));
  const { view, notes = [] } = drawings[drawings.length - 1];
  return {
    title: 'The empirical NTK, and its Frobenius distance from the limit',
    description: `Heat maps of the NTK at each width. ${summary(comparison)}`,
    notes: [
      'The colours span the range of the limit.',
      ...notes.slice(-1).map((note) => note.replace('Infinite width', 'Each matrix')),
    ],
    view: { ...view, history: { frames: frames.slice(0, -1), now: frames[frames.length - 1].label } },
  };
}

function distance(comparison: WidthComparison): Drawing {
  const chart = new ChartMaker();
  chart.notes.push(SEEDS_NOTE);
  const layers = comparison.runs.map((run) =>
    chart.layer('band', nameOf(run), { x: comparison.times, ...overSeeds(run.distance) }),
  );
  return chart.drawing(summary(comparison), [
    { xTitle: 'Step', yTitle: 'Distance of the NTK from its limit', yLog: true, layers },
  ]);
}

function losses({ runs, lossTitle }: WidthComparison, options: PlotOptions): Drawing {
  const chart = new ChartMaker();
  chart.notes.push('The first seed. Each dashed curve is the infinite network from the same start.');
  const panels = runs.map((run): ChartPanel => {
    const curves = [
      ['line', 'Training', run.trainLoss],
      ['dashed', 'Training', run.flowTrainLoss],
      ['line', 'Test', run.testLoss],
      ['dashed', 'Test', run.flowTestLoss],
    ] as const;
    const layers = curves.flatMap(([mark, label, values]) =>
      values
        ? [lossLayer(chart, mark, label, { x: counting(values.shape[1]), y: rowOf(blockOf(values), 0) }, options)]
        : [],
    );
    return { title: nameOf(run), xTitle: 'Step', yTitle: lossTitle, yLog: isLogarithmic(options), layers };
  });
  return chart.drawing('The losses of each finite network beside those of the infinite one.', panels);
}

function convergence(comparison: WidthComparison): Drawing {
  const { runs, rate } = comparison;
  const chart = new ChartMaker();
  chart.notes.push(SEEDS_NOTE);
  const x = Float64Array.from(runs, ({ width }) => width);
  function layers(label: string, exponent: number, valuesOf: (run: WidthRuns) => Float64Array): ChartPanel['layers'] {
    const ranges = runs.map((run) => quantiles(valuesOf(run), [0, 0.5, 1]));
    const [lower, y, upper] = [0, 1, 2].map((place) => Float64Array.from(ranges, (range) => range[place]));
    const name = `${label}: power ${exponent.toFixed(2)}`;
    return [chart.layer('intervals', name, { x, y, lower, upper }), chart.layer('thin', name, { x, y })];
  }
  const at = (entry: number) => (run: WidthRuns) => columnOf(blockOf(run.distance), entry);
  const axes = { xTitle: 'Width', xLog: true, yLog: true };
  return chart.drawing(summary(comparison), [
    {
      ...axes,
      yTitle: 'Distance of the NTK from its limit',
      layers: [...layers('Start', rate.start, at(0)), ...layers('End', rate.end, at(comparison.times.length - 1))],
    },
    { ...axes, yTitle: 'Largest gap in training loss', layers: layers('Gap', rate.lossGap, ({ lossGap }) => lossGap) },
  ]);
}

export function drawWidths(comparisons: WidthComparison[], options: PlotOptions): Drawing {
  if (comparisons.length > 1) throw new RangeError('plot: comparisons of widths are drawn one at a time.');
  return { kernels, distance, losses, convergence }[options.show ?? 'kernels'](comparisons[0], options);
}

import type { WidthComparison, WidthRuns } from '@bochner/ntk-dynamics';
import { blockOf, columnOf, type NDArray, quantiles, rowOf, rowQuantiles, transpose } from '@bochner/numerics';
import { chartOf, counting, type DraftPanel, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { MatrixStore } from './kernel-matrix.js';
import { type PlotOptions } from './options.js';

// For all the frames together, which keeps the output under 1 MB.
const MAX_CELLS = 200_000;
const MAX_CELLS_SHOWN = 60_000;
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

function kernels(comparison: WidthComparison, options: PlotOptions): Drawing {
  const { runs, limit, times, kernelTimes } = comparison;
  const store = new MatrixStore(
    [limit],
    Math.min(MAX_CELLS_SHOWN / (runs.length + 1), MAX_CELLS / (runs.length * kernelTimes.length)),
  );
  const frames = runs.map((run) =>
    run.kernels.map((kernel, frame) => {
      const time = kernelTimes[frame];
      const title = `${nameOf(run)}, step ${time}: ${run.distance.get(0, times.indexOf(time)).toPrecision(3)} away`;
      return store.store(kernel, title, DIGITS, 'values');
    }),
  );
  return {
    title: 'The empirical NTK, and its Frobenius distance from the limit',
    description: `Heat maps of the NTK at each width. ${summary(comparison)}`,
    notes: store.notes(limit, 'Each matrix'),
    view: {
      ...store.view(options),
      panels: [{ ...store.store(limit, 'Infinite width', 5, 'values'), rows: 0 }],
      showsDifference: options.difference ?? true,
      showsEigenvalues: options.eigenvalues,
      runs: {
        widths: runs.map(({ width }) => width),
        times: [...kernelTimes],
        frames,
        showsAll: options.show === 'widths',
      },
    },
  };
}

function distance(comparison: WidthComparison): Drawing {
  const layers = comparison.runs.map((run) =>
    layer('band', nameOf(run), { x: comparison.times, ...overSeeds(run.distance) }),
  );
  return chartOf(
    summary(comparison),
    [{ xTitle: 'Step', yTitle: 'Distance of the NTK from its limit', yLog: true, layers }],
    [SEEDS_NOTE],
  );
}

function losses({ runs, lossTitle }: WidthComparison): Drawing {
  const panels = runs.map((run): DraftPanel => {
    const curves = [
      ['line', 'Training', run.trainLoss],
      ['dashed', 'Training, flow', run.flowTrainLoss],
      ['line', 'Test', run.testLoss],
      ['dashed', 'Test, flow', run.flowTestLoss],
    ] as const;
    const layers = curves.flatMap(([mark, label, values]) =>
      values ? [layer(mark, label, { x: counting(values.shape[1]), y: rowOf(blockOf(values), 0) })] : [],
    );
    return { title: nameOf(run), xTitle: 'Step', yTitle: lossTitle, layers };
  });
  return chartOf('The losses of each finite network beside those of the infinite one.', panels, [
    'The first seed. Each flow is the infinite network from the same start.',
  ]);
}

function convergence(comparison: WidthComparison): Drawing {
  const { runs, rate } = comparison;
  const x = Float64Array.from(runs, ({ width }) => width);
  function layers(label: string, exponent: number, valuesOf: (run: WidthRuns) => Float64Array): DraftPanel['layers'] {
    const ranges = runs.map((run) => quantiles(valuesOf(run), [0, 0.5, 1]));
    const [lower, y, upper] = [0, 1, 2].map((place) => Float64Array.from(ranges, (range) => range[place]));
    const name = `${label}: power ${exponent.toFixed(2)}`;
    return [layer('intervals', name, { x, y, lower, upper }), layer('thin', name, { x, y })];
  }
  const at = (entry: number) => (run: WidthRuns) => columnOf(blockOf(run.distance), entry);
  const axes = { xTitle: 'Width', xLog: true, yLog: true };
  return chartOf(
    summary(comparison),
    [
      {
        ...axes,
        yTitle: 'Distance of the NTK from its limit',
        layers: [...layers('Start', rate.start, at(0)), ...layers('End', rate.end, at(comparison.times.length - 1))],
      },
      {
        ...axes,
        yTitle: 'Largest gap in training loss',
        layers: layers('Gap', rate.lossGap, ({ lossGap }) => lossGap),
      },
    ],
    [SEEDS_NOTE],
  );
}

export function drawWidths(comparisons: WidthComparison[], options: PlotOptions): Drawing {
  if (comparisons.length > 1) throw new RangeError('plot: comparisons of widths are drawn one at a time.');
  return { kernels, widths: kernels, distance, losses, convergence }[options.show ?? 'kernels'](
    comparisons[0],
    options,
  );
}
drawWidths.kinds = ['widthComparison'];

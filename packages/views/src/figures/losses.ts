import type { LossCurves, Trajectory } from '@bochner/ntk-dynamics';
import type { ChartLayer, ChartPanel, Drawing } from '../figure.js';
import { ChartMaker } from './chart.js';
import { isLogarithmic, labelsOf, type PlotOptions } from './options.js';

const PARTS = { trainLoss: 'Training set', testLoss: 'Test set' } as const;

/** A curve without what its axes cannot show: an infinite time, or a loss of zero on a log scale. */
export function lossLayer(
  chart: ChartMaker,
  mark: ChartLayer['mark'],
  label: string,
  { x, y }: { x: Float64Array; y: Float64Array },
  options: PlotOptions,
): ChartLayer {
  const shown = x.filter(Number.isFinite);
  const values = y.slice(0, shown.length).map((value) => (value > 0 || !isLogarithmic(options) ? value : NaN));
  return chart.layer(mark, label, { x: shown, y: values });
}

/** Loss against time for finite networks (solid) and kernel flows (dashed). */
export function drawLosses(runs: LossCurves<string>[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    runs.map(({ name }) => name),
    options,
  );
  const chart = new ChartMaker();
  const areLimits = runs.every(({ times }) => times[0] === Infinity);
  const xTitle = areLimits ? 'Result, after infinite time' : 'Step';
  const panels = Object.entries(PARTS).flatMap(([part, title]): ChartPanel[] => {
    const layers = runs.flatMap((run, index) => {
      const [label, y] = [labels[index], run[part as keyof typeof PARTS]];
      const mark = run.times.length === 1 ? 'points' : run.kind === 'training' ? 'line' : 'dashed';
      const x = areLimits ? Float64Array.of(index + 1) : run.times;
      if (y && x.at(-1) === Infinity)
        chart.notes.push(`${label}, ${title.toLowerCase()}: ${y.at(-1)!.toPrecision(3)} after infinite time.`);
      return y ? [lossLayer(chart, mark, label, { x, y }, options)] : [];
    });
    return layers.length > 0
      ? [{ title, xTitle, yTitle: runs[0].lossTitle, yLog: isLogarithmic(options), layers }]
      : [];
  });
  const endings = runs.map(
    ({ trainLoss }, index) =>
      `${labels[index]}: from ${trainLoss[0].toPrecision(3)} to ${trainLoss.at(-1)!.toPrecision(3)}.`,
  );
  return chart.drawing(`Training loss against the step. ${endings.join(' ')}`, panels);
}

/** The objective against time and, with two parameters or more, the path of the first two. */
export function drawTrajectories(runs: Trajectory[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    runs.map(({ name }) => name),
    options,
  );
  const chart = new ChartMaker();
  const values = runs.map(({ times, values }, index) =>
    lossLayer(chart, 'line', labels[index], { x: times, y: values }, options),
  );
  const paths = runs.flatMap(({ times, positions }, index) => {
    if (positions.shape[1] < 2) return [];
    const [x, y] = [0, 1].map((axis) => times.map((_, row) => positions.get(row, axis)));
    return [chart.layer('path', labels[index], { x, y })];
  });
  return chart.drawing(`The objective along ${labels.join(', ')}.`, [
    { xTitle: 'Time', yTitle: 'Objective', yLog: isLogarithmic(options), layers: values },
    ...(paths.length > 0 ? [{ xTitle: 'First parameter', yTitle: 'Second parameter', layers: paths }] : []),
  ]);
}

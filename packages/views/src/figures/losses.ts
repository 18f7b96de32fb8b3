import type { LossCurves, Trajectory } from '@bochner/ntk-dynamics';
import { chartOf, type DraftPanel, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

const PARTS = { trainLoss: 'Training set', testLoss: 'Test set' } as const;

/** Loss against time for finite networks (solid) and kernel flows (dashed). */
export function drawLosses(runs: LossCurves<string>[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    runs.map(({ name }) => name),
    options,
  );
  const notes: string[] = [];
  const areLimits = runs.every(({ times }) => times[0] === Infinity);
  const xTitle = areLimits ? 'After infinite time' : 'Step';
  const panels = Object.entries(PARTS).flatMap(([part, title]): DraftPanel[] => {
    const layers = runs.flatMap((run, index) => {
      const [label, y] = [labels[index], run[part as keyof typeof PARTS]];
      const mark = run.times.length === 1 ? 'points' : run.kind === 'training' ? 'line' : 'dashed';
      const x = areLimits ? Float64Array.of(index) : run.times;
      if (y && x.at(-1) === Infinity)
        notes.push(`${label}, ${title.toLowerCase()}: ${y.at(-1)!.toPrecision(3)} after infinite time.`);
      const shown = x.filter(Number.isFinite);
      return y ? [layer(mark, label, { x: shown, y: y.subarray(0, shown.length) })] : [];
    });
    return layers.length > 0
      ? [{ title, xTitle, yTitle: runs[0].lossTitle, xNames: areLimits ? [...labels] : undefined, layers }]
      : [];
  });
  const endings = runs.map(
    ({ trainLoss }, index) =>
      `${labels[index]}: from ${trainLoss[0].toPrecision(3)} to ${trainLoss.at(-1)!.toPrecision(3)}.`,
  );
  return chartOf(`Training loss against the step. ${endings.join(' ')}`, panels, notes);
}
drawLosses.kinds = ['training', 'flow', 'ensemble'];

/** The objective against time and, with two parameters or more, the path of the first two. */
export function drawTrajectories(runs: Trajectory[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    runs.map(({ name }) => name),
    options,
  );
  const values = runs.map(({ times, values }, index) => layer('line', labels[index], { x: times, y: values }));
  const paths = runs.flatMap(({ times, positions }, index) => {
    if (positions.shape[1] < 2) return [];
    const [x, y] = [0, 1].map((axis) => times.map((_, row) => positions.get(row, axis)));
    return [layer('path', labels[index], { x, y })];
  });
  return chartOf(`The objective along ${labels.join(', ')}.`, [
    { xTitle: 'Time', yTitle: 'Objective', layers: values },
    ...(paths.length > 0 ? [{ xTitle: 'First parameter', yTitle: 'Second parameter', layers: paths }] : []),
  ]);
}
drawTrajectories.kinds = ['trajectory'];

import type { Flow, Training } from '@bochner/ntk-dynamics';
import type { ChartPanel, Drawing } from '../figure.js';
import { ChartMaker } from './chart.js';
import { labelsOf, type PlotOptions } from './options.js';

const PARTS = { trainLoss: 'Training set', testLoss: 'Test set' } as const;

/** Loss against time for finite networks (solid) and kernel flows (dashed). */
export function drawLosses(runs: (Training | Flow)[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    runs.map(({ name }) => name),
    options,
  );
  const chart = new ChartMaker();
  const panels = Object.entries(PARTS).flatMap(([part, title]): ChartPanel[] => {
    const layers = runs.flatMap((run, index) => {
      const [label, y] = [labels[index], run[part as keyof typeof PARTS]];
      return y ? [chart.layer(run.kind === 'flow' ? 'dashed' : 'line', label, { x: run.times, y })] : [];
    });
    return layers.length > 0 ? [{ title, xTitle: 'Step', yTitle: runs[0].lossTitle, layers }] : [];
  });
  const endings = runs.map(
    ({ trainLoss }, index) =>
      `${labels[index]}: from ${trainLoss[0].toPrecision(3)} to ${trainLoss.at(-1)!.toPrecision(3)}.`,
  );
  return chart.drawing(`Training loss against the step. ${endings.join(' ')}`, panels);
}

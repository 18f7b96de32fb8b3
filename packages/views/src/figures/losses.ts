import type { Flow, Training } from '@bochner/ntk-dynamics';
import type { ChartPanel, Drawing } from '../figure.js';
import { labelsOf, type PlotOptions } from './options.js';
import { storedCurve } from './reduce.js';

const PARTS = { trainLoss: 'Training set', testLoss: 'Test set' } as const;

/** Loss against time for finite networks (solid) and kernel flows (dashed). */
export function drawLosses(runs: (Training | Flow)[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    runs.map(({ name }) => name),
    options,
  );
  const notes: string[] = [];
  const panels = Object.entries(PARTS).flatMap(([part, title]): ChartPanel[] => {
    const layers = runs.flatMap((run, index) => {
      const [label, y] = [labels[index], run[part as keyof typeof PARTS]];
      return y
        ? [
            {
              mark: run.kind === 'flow' ? ('dashed' as const) : ('line' as const),
              label,
              ...storedCurve(label, { x: run.times, y }, notes),
            },
          ]
        : [];
    });
    return layers.length > 0 ? [{ title, xTitle: 'Step', yTitle: runs[0].lossTitle, layers }] : [];
  });
  const endings = runs.map(
    ({ trainLoss }, index) =>
      `${labels[index]}: from ${trainLoss[0].toPrecision(3)} to ${trainLoss.at(-1)!.toPrecision(3)}.`,
  );
  return {
    title: '',
    description: `Training loss against the step. ${endings.join(' ')}`,
    notes,
    view: { type: 'chart', panels },
  };
}

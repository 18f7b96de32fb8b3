import type { Series } from '@bochner/spectral';
import type { Drawing } from '../figure.js';
import { plural, withUnit } from '../wording.js';
import { labelsOf, type PlotOptions } from './options.js';
import { storedCurve } from './reduce.js';

export function timeTitle({ timeUnit, start }: Series): string {
  return timeUnit === 'year' && start > 0 ? 'Year' : withUnit('Time', plural(timeUnit));
}

export function drawSeries(all: Series[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    all.map(({ name }) => name ?? 'Series'),
    options,
  );
  const notes: string[] = [];
  const layers = all.map(({ values, start, fs }, index) => ({
    mark: 'line' as const,
    label: labels[index],
    ...storedCurve(labels[index], { x: values.map((_, sample) => start + sample / fs), y: values }, notes),
  }));
  const [first] = all;
  return {
    title: '',
    description: `Against time: ${all.map(({ values }, index) => `${labels[index]}, ${values.length} samples`).join('; ')}.`,
    notes,
    view: {
      type: 'chart',
      panels: [{ xTitle: timeTitle(first), yTitle: withUnit(first.name ?? 'Value', first.unit), layers }],
    },
  };
}

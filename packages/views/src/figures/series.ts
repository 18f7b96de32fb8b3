import type { Prediction, Series } from '@bochner/spectral';
import { percent, plural, withUnit } from '../wording.js';
import { chartOf, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

const PAST_PER_STEP = 4;

export function timeTitle(timeUnit: string | undefined, start: number): string {
  return timeUnit === 'year' && start > 1000 ? 'Year' : withUnit('Time', plural(timeUnit));
}

/** What a prediction is shown with: all that was observed, or for a forecast the last of it. */
function contextOf({ observed, time }: Prediction): Series {
  return observed.slice({ from: time[0] - Math.max(50, PAST_PER_STEP * time.length) / observed.fs });
}

/** Series, forecasts and filled gaps against time. */
export function drawSeries(results: (Series | Prediction)[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    results.map((result) =>
      result.kind === 'series' ? (result.name ?? 'Series') : `${result.title}, ${percent(result.level)} band`,
    ),
    options,
  );
  const line = (label: string, { values, start, fs }: Series) =>
    layer('line', label, { x: values.map((_, sample) => start + sample / fs), y: values });
  const layers = results.map((result, index) =>
    result.kind === 'series'
      ? line(labels[index], result)
      : layer('band', labels[index], { ...result, x: result.time, y: result.values }),
  );
  const prediction = results.find((result) => result.kind === 'prediction');
  if (prediction) layers.push({ ...line('Observed', contextOf(prediction)), tone: 'ink' });
  const all = results.map((result) => (result.kind === 'series' ? result : result.observed));
  const [{ timeUnit, start, fs }] = all;
  const [name, unit] = (['name', 'unit'] as const).map((field) =>
    all.every((other) => other[field] === all[0][field]) ? all[0][field] : undefined,
  );
  return chartOf(`Against time: ${layers.map(({ label }) => label).join('; ')}.`, [
    {
      xTitle: timeUnit || fs === 1 ? timeTitle(timeUnit, start) : 'Time',
      yTitle: withUnit(name ?? 'Value', unit),
      layers,
    },
  ]);
}

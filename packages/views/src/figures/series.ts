import type { Prediction, Series } from '@bochner/spectral';
import type { Drawing } from '../figure.js';
import { percent, plural, withUnit } from '../wording.js';
import { ChartMaker } from './chart.js';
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
  const chart = new ChartMaker();
  const line = (label: string, { values, start, fs }: Series) =>
    chart.layer('line', label, { x: values.map((_, sample) => start + sample / fs), y: values });
  const layers = results.map((result, index) =>
    result.kind === 'series'
      ? line(labels[index], result)
      : chart.layer('band', labels[index], { ...result, x: result.time, y: result.values }),
  );
  const prediction = results.find((result) => result.kind === 'prediction');
  if (prediction) layers.push(line('Observed', contextOf(prediction)));
  const { timeUnit, start, name, unit } = prediction?.observed ?? (results[0] as Series);
  return chart.drawing(`Against time: ${layers.map(({ label }) => label).join('; ')}.`, [
    { xTitle: timeTitle(timeUnit, start), yTitle: withUnit(name ?? 'Value', unit), layers },
  ]);
}

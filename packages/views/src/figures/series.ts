import { tabulate } from '@bochner/numerics';
import type { SeriesPrediction, Series } from '@bochner/spectral';
import { percent, plural, withUnit } from '../wording.js';
import { chartOf, type DraftLayer, layer } from './chart.js';
import type { Drawing } from './finish.js';
import { labelsOf, type PlotOptions } from './options.js';

const PAST_PER_STEP = 4;
const MOST_CHANNELS = 8;
const MOST_ERROR_BARS = 500;

export function requireOneTimeUnit(what: string, units: (string | undefined)[]): void {
  const known = [...new Set(units.filter(Boolean))];
  if (known.length > 1)
    throw new RangeError(`plot: these ${what} have different units of time: ${known.join(' and ')}.`);
}

export function timeTitle(timeUnit: string | undefined, start: number): string {
  return timeUnit === 'year' && start > 1000 ? 'Year' : withUnit('Time', plural(timeUnit));
}

/** What a prediction is shown with: all that was observed, or for a forecast the last of it. */
function contextOf({ observed, time }: SeriesPrediction): Series {
  return observed.slice({ from: time[0] - Math.max(50, PAST_PER_STEP * time.length) / observed.fs });
}

/** A line, or points if the times are uneven, with their standard errors while those can be told apart. */
function layerOf(label: string, { values: y, start, fs, times, errors }: Series): DraftLayer {
  if (!times) return layer('line', label, { x: tabulate(y.length, (sample) => start + sample / fs), y });
  if (!errors || y.length > MOST_ERROR_BARS) return layer('points', label, { x: times, y });
  const [lower, upper] = [-1, 1].map((sign) => y.map((value, sample) => value + sign * errors[sample]));
  return layer('intervals', label, { x: times, y, lower, upper });
}

/** Series, forecasts and filled gaps against time. */
export function drawSeries(results: (Series | SeriesPrediction)[], options: PlotOptions): Drawing {
  const labels = labelsOf(
    results.map((result) =>
      result.kind === 'series' ? (result.name ?? 'Series') : `${result.title}, ${percent(result.level)} band`,
    ),
    options,
  );
  const layers = results.map((result, index) =>
    result.kind === 'series'
      ? layerOf(labels[index], result)
      : layer('band', labels[index], { ...result, x: result.time, y: result.values }),
  );
  const prediction = results.find((result) => result.kind === 'prediction');
  if (prediction) layers.push({ ...layerOf('Observed', contextOf(prediction)), tone: 'ink' });
  const all = results.map((result) => (result.kind === 'series' ? result : result.observed));
  requireOneTimeUnit(
    'series',
    all.map(({ timeUnit }) => timeUnit),
  );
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
drawSeries.kinds = ['series', 'prediction'];

/** A panel for each of the first channels. */
export function drawRecordings(recordings: { channels: Series[] }[]): Drawing {
  const channels = recordings.flatMap((recording) => recording.channels);
  const names = channels.map(({ name }, index) => name ?? `Channel ${index + 1}`);
  const panels = channels.slice(0, MOST_CHANNELS).map((channel, index) => ({
    xTitle: timeTitle(channel.timeUnit, channel.start),
    yTitle: withUnit(names[index], channel.unit),
    layers: [layerOf('Each channel', channel)],
  }));
  const notes = panels.length < channels.length ? [`The first ${panels.length} of ${channels.length} channels.`] : [];
  return chartOf(`Against time: ${names.join('; ')}.`, panels, notes);
}
drawRecordings.kinds = ['recording'];

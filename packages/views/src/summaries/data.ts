import type { Label, NDArray, Result } from '@bochner/numerics';
import type { Epochs, Series } from '@bochner/spectral';
import { counted, frequencyUnit, withUnit, withWarnings } from '../wording.js';

/** What is read of a data set. Its package lies beside this one, and cannot be imported. */
interface Examples extends Result {
  x: NDArray;
  y: NDArray;
  labels?: readonly Label[];
  classes?: readonly Label[];
  groups?: readonly Label[];
  features?: readonly string[];
  credit?: { source: string; license: string; citation: string };
}

const MOST_LISTED = 10;

function listed(items: readonly string[]): string {
  return items.length > MOST_LISTED ? `${items.slice(0, 4).join(', ')}, …, ${items.at(-1)}` : items.join(', ');
}

function contents({ x, y, labels, classes, groups }: Examples): string {
  const [count, ...shape] = x.shape;
  const tallies = new Map(classes?.map((label) => [label, 0]));
  for (const label of labels ?? []) tallies.set(label, tallies.get(label)! + 1);
  const size = shape.length === 1 ? counted(shape[0], 'feature') : `shape ${shape.join(' × ')}`;
  const grouping = groups ? `, in ${counted(new Set(groups).size, 'group')}` : '';
  const targets = labels
    ? `Classes: ${listed([...tallies].map(([label, tally]) => `${label} (${tally})`))}.`
    : `${counted(y.shape[1], 'target')}.`;
  return `${counted(count, 'example')} of ${size}${grouping}. ${targets}`;
}

export function describeDatasets(datasets: readonly Examples[]): string {
  const paragraphs = datasets.map((data) => {
    const { features, credit } = data;
    return [
      contents(data),
      features && `Features  ${listed(features)}`,
      credit && `Source    ${credit.source}\nLicence   ${credit.license}\nCite      ${credit.citation}`,
    ]
      .filter(Boolean)
      .join('\n');
  });
  return withWarnings(paragraphs, datasets);
}

export function describeSplits(splits: readonly (Result & { train: Examples; test: Examples })[]): string {
  return withWarnings(
    splits.map(({ train, test }) => `Train  ${contents(train)}\nTest   ${contents(test)}`),
    splits,
  );
}

export function describeEpochs(cuts: readonly Epochs[]): string {
  const lines = cuts.map(({ starts, duration, channels, series: [[{ timeUnit = 'sample' }]] }) => {
    const length = counted(Number(duration.toPrecision(6)), timeUnit);
    return `${counted(starts.length, 'epoch')} of ${length}, in ${counted(channels.length, 'channel')}: ${listed(channels)}.`;
  });
  return withWarnings([lines.join('\n')], cuts);
}

interface Recording extends Result {
  channels: readonly Series[];
  annotations: readonly { text: string }[];
  startTime?: string;
}

/** Channels of one length, rate and unit share a line, which names them all. */
function channelLines(channels: readonly Series[]): string[] {
  const alike = new Map<string, string[]>();
  channels.forEach(({ values, fs, timeUnit, unit, name }, index) => {
    const rate = timeUnit === 'second' ? frequencyUnit(timeUnit) : `per ${timeUnit ?? 'unit of time'}`;
    const form = withUnit(`${counted(values.length, 'sample')} at ${Number(fs.toPrecision(6))} ${rate}`, unit);
    alike.set(form, [...(alike.get(form) ?? []), name ?? String(index + 1)]);
  });
  return [...alike].map(([form, names]) => `${form}: ${names.join(', ')}`);
}

export function describeRecordings(recordings: readonly Recording[]): string {
  const paragraphs = recordings.map(({ channels, annotations, startTime }) => {
    const texts = [...new Set(annotations.map(({ text }) => text))];
    return [
      `A recording of ${counted(channels.length, 'channel')}${startTime ? `, begun ${startTime}` : ''}`,
      ...channelLines(channels),
      ...(texts.length > 0 ? [`${counted(annotations.length, 'annotation')}: ${listed(texts)}`] : []),
    ].join('\n');
  });
  return withWarnings(paragraphs, recordings);
}

import { describe, is, type Label, NDArray, readOptions } from '@bochner/numerics';
import { epochFeatures, type Epochs, type FeatureOptions } from '@bochner/spectral';
import { type Dataset, type LabeledDataset, toDataset } from './dataset.js';

/** The epochs of one recording, with what is known about them. */
export interface EpochedRecording {
  epochs: Epochs;
  /** The class of all its epochs, or a function of an epoch's start and end. An epoch that gets none is left out. */
  label?: Label | ((start: number, end: number) => Label | undefined);
  /** Such as the person. Default: each recording is a group of its own. */
  group?: Label;
}

const isLabel = is.either(is.text, is.number);
const RULES = {
  epochs: is.satisfying<Epochs>('the result of epochs()', (value) => (value as Epochs)?.kind === 'epochs').needed(),
  label: is.either(isLabel, is.function<EpochedRecording['label']>()),
  group: isLabel,
};

function requireAllOrNone(sessions: EpochedRecording[], field: 'label' | 'group'): void {
  const lacking = sessions.filter((session) => session[field] === undefined);
  if (lacking.length > 0 && lacking.length < sessions.length)
    throw new RangeError(
      `epochDataset: recording ${sessions.indexOf(lacking[0]) + 1} has no ${field}, but others have.`,
    );
}

function labelsOf({ epochs: { starts, duration }, label }: EpochedRecording): (Label | undefined)[] {
  return Array.from(starts, (start) => (typeof label === 'function' ? label(start, start + duration) : label));
}

/** The columns of `features` in the order of `wanted`, so that recordings may list their channels differently. */
function columnOrder(features: readonly string[], wanted: readonly string[], index: number): number[] {
  const odd = wanted.find((name) => !features.includes(name)) ?? features.find((name) => !wanted.includes(name));
  if (odd === undefined) return wanted.map((name) => features.indexOf(name));
  throw new RangeError(
    `epochDataset: only one of recordings 1 and ${index + 1} has the column '${odd}'. Give them the same channels, under the same names.`,
  );
}

/** What would let a classifier tell the recordings apart by how they were made. */
function mismatches(sessions: EpochedRecording[]): string[] {
  const differ = (property: (epochs: Epochs) => unknown): boolean =>
    new Set(sessions.map(({ epochs }) => property(epochs))).size > 1;
  return [
    differ(({ series }) => [...new Set(series.map(([{ fs }]) => fs))].sort().join()) &&
      'The recordings differ in sampling rate, on which the measures of complexity depend. resample gives them one.',
    differ(({ series }) => [...new Set(series.map(([{ unit }]) => unit))].sort().join()) &&
      'The recordings differ in unit, on which absolute powers depend.',
    differ(({ duration }) => duration.toPrecision(2)) && 'The epochs differ in duration.',
  ].filter((warning) => warning !== false);
}

/** A data set with a row for each epoch, and a column for each feature of each channel. */
export function epochDataset(
  recordings: readonly (EpochedRecording & Required<Pick<EpochedRecording, 'label'>>)[],
  options?: FeatureOptions,
): LabeledDataset;
/** The same for recordings without labels. */
export function epochDataset(recordings: readonly EpochedRecording[], options?: FeatureOptions): Dataset;
export function epochDataset(recordings: readonly EpochedRecording[], options: FeatureOptions = {}): Dataset {
  if (!Array.isArray(recordings) || recordings.length === 0)
    throw new TypeError(`epochDataset: expected a list of { epochs, label, group }, got ${describe(recordings)}.`);
  const sessions = recordings.map((given, index) => readOptions(`epochDataset: recording ${index + 1}`, given, RULES));
  requireAllOrNone(sessions, 'label');
  requireAllOrNone(sessions, 'group');
  const isLabelled = sessions[0].label !== undefined;
  const tables = sessions.map(({ epochs }) => epochFeatures(epochs, options));
  const [{ features }] = tables;
  const rows = sessions.flatMap((session, index) => {
    const { x } = tables[index];
    const order = columnOrder(tables[index].features, features, index);
    return labelsOf(session)
      .map((label, row) => ({
        label,
        group: session.group ?? index + 1,
        values: order.map((column) => x.data[row * order.length + column]),
      }))
      .filter(({ label }) => !isLabelled || label !== undefined);
  });
  if (rows.length === 0) throw new RangeError('epochDataset: no epoch was given a label.');
  return toDataset('epochDataset', {
    x: new NDArray(Float64Array.from(rows.flatMap(({ values }) => values)), [rows.length, features.length]),
    labels: isLabelled ? rows.map(({ label }) => label!) : undefined,
    groups: rows.map(({ group }) => group),
    features,
    warnings: [...new Set(sessions.flatMap(({ epochs }) => epochs.warnings)), ...mismatches(sessions)],
  });
}

import {
  checkpoint,
  describe,
  readOptions,
  requireMemory,
  type Result,
  resultOf,
  reuseMemory,
} from '@bochner/numerics';
import { type Dataset, type DatasetOf, type DatasetParts, distinct, pickExamples, toDataset } from '../dataset.js';
import type { Partition } from './partitions.js';
import { type Plan, planOf, SPLIT_RULES, type SplitOptions, type SplitsOptions } from './plan.js';
import { scaleInto, type Scaling, scalingOf } from './scaling.js';

/** A data set in two parts, each in the order of the whole. */
export interface Split<Data extends Dataset = Dataset> extends Result<'split'> {
  train: Data;
  test: Data;
  /** Where the examples of each part stand in the whole. */
  rows: Partition;
  /** Present with the option `scale`. Give it to `applyScaling` with new examples. */
  scaling?: Scaling;
}

// Their labels and groups would fill the heap.
const MAX_LISTED_ROWS = 5e7;

function doubtsAbout(train: Dataset, test: Dataset, isGrouped: boolean): string[] {
  const unseen = distinct(test.labels);
  for (let row = 0; unseen.size > 0 && row < train.labels!.length; row++) unseen.delete(train.labels![row]);
  const seenGroups = distinct(isGrouped ? [] : train.groups);
  return [
    ...(seenGroups.size > 0 && test.groups!.some((group) => seenGroups.has(group))
      ? ['Some groups are on both sides, so a score says little about new groups.']
      : []),
    ...[...unseen].slice(0, 3).map((label) => `The class ${describe(label)} is tested, but has no training example.`),
  ];
}

export function splitAt(data: Dataset, { partition, scale, grouped }: Plan, index: number): Split {
  checkpoint();
  const rows = partition(index);
  const [train, test] = [pickExamples(data, rows.train), pickExamples(data, rows.test)];
  const scaling = scale && scalingOf(train.x, scale);
  if (scaling) for (const { x } of [train, test]) scaleInto(x, x, scaling);
  return { ...resultOf('split', [...data.warnings, ...doubtsAbout(train, test, grouped)]), train, test, rows, scaling };
}

/**
 * A training and a test part, by default of 80% and 20%. Each group stays on one side, and the classes keep their shares
 * as far as that allows.
 */
export function split<Parts extends DatasetParts>(data: Parts, options: SplitOptions = {}): Split<DatasetOf<Parts>> {
  const whole = toDataset('split', data);
  const { train, test = train === undefined ? 0.2 : undefined } = readOptions('split', options, SPLIT_RULES);
  reuseMemory();
  return splitAt(whole, planOf('split', whole, { ...options, test }), 0) as Split<DatasetOf<Parts>>;
}

/** The splits that `crossValidate` would use, for a loop of your own. The default is five folds. */
export function splits<Parts extends DatasetParts>(
  data: Parts,
  options: SplitsOptions = {},
): Split<DatasetOf<Parts>>[] {
  const whole = toDataset('splits', data);
  const plan = planOf('splits', whole, options);
  if (plan.count * whole.x.shape[0] > MAX_LISTED_ROWS)
    throw new RangeError(
      `splits: ${plan.count} splits of ${whole.x.shape[0]} examples are past the limit of ${MAX_LISTED_ROWS / 1e6} million in all. crossValidate holds one at a time.`,
    );
  requireMemory(
    `splits: ${plan.count} copies of the data`,
    plan.count * (whole.x.data.length + whole.y.data.length),
    'crossValidate holds one at a time.',
  );
  return Array.from({ length: plan.count }, (_, index) => splitAt(whole, plan, index) as Split<DatasetOf<Parts>>);
}

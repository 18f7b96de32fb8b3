import { describe, readOptions, requireMemory, type Result, resultOf } from '@bochner/numerics';
import { type Dataset, type DatasetOf, type DatasetParts, pickExamples, toDataset } from '../dataset.js';
import type { Partition } from './partitions.js';
import { type Plan, planOf, SPLIT_RULES, type SplitOptions, type SplitsOptions } from './plan.js';
import { applyScaling, fitScaling, type Scaling } from './scaling.js';

/** A data set in two parts, each in the order of the whole. */
export interface Split<Data extends Dataset = Dataset> extends Result<'split'> {
  train: Data;
  test: Data;
  /** Where the examples of each part stand in the whole. */
  rows: Partition;
  /** Present with the option `scale`. Give it to `applyScaling` with new examples. */
  scaling?: Scaling;
}

function doubtsAbout(train: Dataset, test: Dataset): string[] {
  const [seenGroups, seenLabels] = [new Set(train.groups), new Set(train.labels)];
  const unseen = [...new Set(test.labels)].filter((label) => !seenLabels.has(label));
  return [
    ...(test.groups?.some((group) => seenGroups.has(group))
      ? ['Some groups are on both sides, so a score says little about new groups.']
      : []),
    ...unseen.slice(0, 3).map((label) => `The class ${describe(label)} is tested, but has no training example.`),
  ];
}

export function splitAt(data: Dataset, { partition, scale }: Plan, index: number): Split {
  const rows = partition(index);
  const [train, test] = [pickExamples(data, rows.train), pickExamples(data, rows.test)];
  const scaling = scale && fitScaling(train.x, { method: scale });
  if (scaling) for (const part of [train, test]) part.x = applyScaling(part.x, scaling);
  return { ...resultOf('split', [...data.warnings, ...doubtsAbout(train, test)]), train, test, rows, scaling };
}

/** A training and a test part. Each group stays on one side, and the classes keep their shares as far as that allows. */
export function split<Parts extends DatasetParts>(data: Parts, options: SplitOptions = {}): Split<DatasetOf<Parts>> {
  const whole = toDataset('split', data);
  const { train, test = train === undefined ? 0.2 : undefined } = readOptions('split', options, SPLIT_RULES);
  return splitAt(whole, planOf('split', whole, { ...options, test }), 0) as Split<DatasetOf<Parts>>;
}

/** The splits that `crossValidate` would use, for a loop of your own. The default is five folds. */
export function splits<Parts extends DatasetParts>(
  data: Parts,
  options: SplitsOptions = {},
): Split<DatasetOf<Parts>>[] {
  const whole = toDataset('splits', data);
  const plan = planOf('splits', whole, options);
  requireMemory(
    `splits: ${plan.count} copies of the data`,
    plan.count * (whole.x.data.length + whole.y.data.length),
    'crossValidate holds one at a time.',
  );
  return Array.from({ length: plan.count }, (_, index) => splitAt(whole, plan, index) as Split<DatasetOf<Parts>>);
}

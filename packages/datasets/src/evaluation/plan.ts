// From the options of a split to its partitions, which are made one at a time.
import { is, random, readOptions } from '@bochner/numerics';
import type { Dataset } from '../dataset.js';
import { dealFolds, expandingFold, holdOut, leaveOut, mixedOrder, type Partition } from './partitions.js';
import { isScalingMethod, type ScalingMethod } from './scaling.js';
import { counting, type Units, unitsOf } from './units.js';

/** 'stratified' keeps the shares of the classes, 'random' does not, and 'time' tests on later rows than it trains on. */
export type SplitMethod = 'stratified' | 'random' | 'time';

/** How `split` divides a data set. */
export interface SplitOptions {
  /** The share of the examples to test on, or their number. Default 0.2. Whole groups make it approximate. */
  test?: number;
  /** Likewise, to train on. Default: all the rest. */
  train?: number;
  /** 'stratified' keeps the shares of the classes, and is the default if there are any. 'time' tests on the last rows. */
  method?: SplitMethod;
  /** Lets a group fall on both sides. Default false. */
  ignoreGroups?: boolean;
  /** For 'time': the rows just before the test part that are not trained on. Default 0. */
  gap?: number;
  /** Scales both parts by what is learnt from the training part alone. Default: no scaling. */
  scale?: ScalingMethod;
  /** Default 0. */
  seed?: number;
}

/** With `test` or `train`, each repeat is one split. Otherwise it is a round of folds. */
export interface SplitsOptions extends SplitOptions {
  /** Default 5. 'each' leaves out each group in turn, or each example if there are no groups. */
  folds?: number | 'each';
  /** How often to shuffle and split again. Default 1. */
  repeats?: number;
}

const isAmount = is.either(
  is.numberThat('a share between 0 and 1', (value) => value > 0 && value < 1),
  is.numberThat('a whole number of examples', (value) => Number.isInteger(value) && value >= 1),
);

export const SPLIT_RULES = {
  test: isAmount,
  train: isAmount,
  method: is.oneOf<SplitMethod>(['stratified', 'random', 'time']),
  ignoreGroups: is.boolean.or(false),
  gap: is.integer(0).or(0),
  scale: isScalingMethod,
  seed: is.seed,
};

const RULES = {
  ...SPLIT_RULES,
  folds: is.either(is.integer(2), is.oneOf(['each'] as const)),
  repeats: is.integer(1, 100_000).or(1),
};

type Settings = ReturnType<typeof readOptions<typeof RULES>> & { method: SplitMethod };

export interface Plan {
  method: SplitMethod | 'leaveOneOut';
  /** Whether groups are kept whole. */
  grouped: boolean;
  scale?: ScalingMethod;
  count: number;
  /** About how many rows all the splits together test on. */
  tested: number;
  partition(index: number): Partition;
}

type Partitions = Pick<Plan, 'count' | 'partition'> & { tested?: number };

function conflictIn({ labels }: Dataset, { test, train, folds, repeats, method, gap }: Settings): string | false {
  return (
    (folds !== undefined && (test ?? train) !== undefined && 'give folds, or test and train, but not both.') ||
    (method === 'stratified' && !labels && "the method 'stratified' needs labels, and these data have none.") ||
    (gap > 0 && method !== 'time' && "gap needs method: 'time'.") ||
    (repeats > 1 &&
      (method === 'time' || folds === 'each') &&
      'these splits are not random, so repeats would all be the same.')
  );
}

function objectionTo({ sizes, ofRow }: Units, grouped: boolean, { method }: Settings): string | false {
  const tooFew = grouped
    ? "all the examples are of one group, so none can be held out. For a split within it, set ignoreGroups: true, and method: 'time' if the rows follow each other in time."
    : `it takes at least 2 examples, got ${sizes.length}.`;
  return (
    (sizes.length < 2 && tooFew) ||
    (method === 'time' &&
      ofRow.some((unit, row) => unit < ofRow[row - 1]) &&
      'the groups take turns, so no cut in time keeps them apart. Set ignoreGroups: true to test on their later rows.')
  );
}

function heldOut(caller: string, units: Units, { method, repeats, seed, gap, ...given }: Settings): Partitions {
  const total = units.ofRow.length;
  const rowsIn = (amount: number): number => (amount < 1 ? Math.max(1, Math.round(amount * total)) : amount);
  const wanted = given.train === undefined ? undefined : rowsIn(given.train);
  const test = given.test === undefined ? total - gap - wanted! : rowsIn(given.test);
  // Two shares that make up the whole may both have been rounded up.
  const train = wanted && given.train! + given.test! <= 1 ? Math.min(wanted, total - test) : wanted;
  if (test < 1 || test + gap + (train || 1) > total) {
    throw new RangeError(
      `${caller}: ${total} examples are too few to test on ${Math.max(1, test)} and train on ${train || 'the rest'}${gap ? ` after a gap of ${gap}` : ''}.`,
    );
  }
  const order = (repeat: number): Int32Array =>
    method === 'time' ? counting(units.sizes.length) : mixedOrder(units, random(seed, repeat));
  return {
    count: repeats,
    tested: repeats * test,
    partition: (repeat) => holdOut(units, order(repeat), { test, train: train && train + gap }),
  };
}

function folded(caller: string, units: Units, { method, repeats, seed, folds: wanted = 5 }: Settings): Partitions {
  const available = units.sizes.length;
  const most = method === 'time' ? available - 1 : available;
  const folds = wanted === 'each' ? most : wanted;
  if (folds > most) {
    const noun = available < units.ofRow.length ? 'groups' : 'examples';
    throw new RangeError(`${caller}: ${available} ${noun} are too few for ${folds} folds. Set folds to 'each'.`);
  }
  if (method === 'time') return { count: folds, partition: (fold) => expandingFold(units, folds, fold) };
  if (wanted === 'each') return { count: folds, partition: (fold) => leaveOut(units, counting(folds), fold) };
  let dealt: { repeat: number; foldOf: Int32Array } | undefined;
  return {
    count: folds * repeats,
    partition(index) {
      const repeat = Math.floor(index / folds);
      if (dealt?.repeat !== repeat) dealt = { repeat, foldOf: dealFolds(units, folds, random(seed, repeat)) };
      return leaveOut(units, dealt.foldOf, index % folds);
    },
  };
}

export function planOf(caller: string, data: Dataset, options: SplitsOptions): Plan {
  const given = readOptions(caller, options, RULES);
  const settings = { ...given, method: given.method ?? (data.labels ? 'stratified' : 'random') };
  const { method, gap, scale } = settings;
  const groups = settings.ignoreGroups ? undefined : data.groups;
  const units = unitsOf(data, groups, method === 'stratified');
  const problem = conflictIn(data, settings) || objectionTo(units, groups !== undefined, settings);
  if (problem) throw new RangeError(`${caller}: ${problem}`);
  const { count, partition, tested } = ((settings.test ?? settings.train) ? heldOut : folded)(caller, units, settings);
  return {
    method: settings.folds === 'each' && method !== 'time' ? 'leaveOneOut' : method,
    grouped: groups !== undefined,
    scale,
    count,
    tested: tested ?? settings.repeats * units.ofRow.length,
    partition(index) {
      const { train, test } = partition(index);
      if (train.length <= gap) throw new RangeError(`${caller}: a gap of ${gap} leaves nothing to train on.`);
      return { train: train.subarray(0, train.length - gap), test };
    },
  };
}

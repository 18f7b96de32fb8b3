// Which rows go to which side.
import { argsort, type Random, tabulate, timeSeriesFolds } from '@bochner/numerics';
import { counting, rowsOf, type Units } from './units.js';

/** The indices of the rows on each side. */
export interface Partition {
  train: Int32Array;
  test: Int32Array;
}

/** The units in a random order, every stretch of which holds the strata in about their overall proportions. */
export function mixedOrder({ sizes, strata, strataCount }: Units, source: Random): Int32Array {
  const shuffled = source.permutation(sizes.length);
  if (strataCount === 1) return shuffled;
  const [totals, passed] = [new Float64Array(strataCount), new Float64Array(strataCount)];
  for (let unit = 0; unit < sizes.length; unit++) totals[strata[unit]] += sizes[unit];
  // Breaks the ties between strata of one size.
  const phases = tabulate(strataCount, () => 0.49 + 0.02 * source.uniform());
  const places = new Float64Array(sizes.length);
  for (let place = 0; place < shuffled.length; place++) {
    const unit = shuffled[place];
    const stratum = strata[unit];
    places[unit] = (passed[stratum] + phases[stratum] * sizes[unit]) / totals[stratum];
    passed[stratum] += sizes[unit];
  }
  return argsort(places);
}

/** How many of the last of `order`, at least one, come nearest to holding `rows` rows. */
function countFromEnd({ sizes }: Units, order: Int32Array, rows: number): number {
  let [count, held] = [1, sizes[order[order.length - 1]]];
  for (; count < order.length; count++) {
    const size = sizes[order[order.length - 1 - count]];
    if (held + size / 2 > rows) break;
    held += size;
  }
  return count;
}

/** Tests on the last units of `order`, and trains on those before them. */
export function holdOut(units: Units, order: Int32Array, rows: { test: number; train?: number }): Partition {
  const border = order.length - countFromEnd(units, order.subarray(1), rows.test);
  const first = rows.train === undefined ? 0 : border - countFromEnd(units, order.subarray(0, border), rows.train);
  const places = new Int32Array(order.length);
  for (let place = 0; place < order.length; place++) places[order[place]] = place;
  return {
    train: rowsOf(units, places, first, border),
    test: rowsOf(units, places, border, order.length),
  };
}

/** The fold of each unit. Each in turn goes to the fold with the fewest rows of its stratum, and then of all. */
export function dealFolds({ sizes, strata, strataCount }: Units, folds: number, source: Random): Int32Array {
  // Large units first balance the folds best. The noise lets repeats differ.
  const keys = source.uniforms(sizes.length);
  for (let unit = 0; unit < keys.length; unit++) keys[unit] = -sizes[unit] * (1 + keys[unit]);
  const order = argsort(keys);
  const members = Array.from({ length: strataCount }, (): number[] => []);
  for (let place = 0; place < order.length; place++) members[strata[order[place]]].push(order[place]);
  const [foldOf, totals] = [new Int32Array(sizes.length), new Float64Array(folds)];
  for (const stratum of members) {
    const own = new Float64Array(folds);
    for (const unit of stratum) {
      let best = 0;
      for (let fold = 1; fold < folds; fold++)
        if ((own[fold] - own[best] || totals[fold] - totals[best]) < 0) best = fold;
      foldOf[unit] = best;
      own[best] += sizes[unit];
      totals[best] += sizes[unit];
    }
  }
  return foldOf;
}

/** Tests on the units of one fold. */
export function leaveOut(units: Units, foldOf: Int32Array, fold: number): Partition {
  return { train: rowsOf(units, foldOf, fold, fold + 1, false), test: rowsOf(units, foldOf, fold, fold + 1) };
}

/** Tests on one stretch of units, and trains on all before it. */
export function expandingFold(units: Units, folds: number, fold: number): Partition {
  const { from, to } = timeSeriesFolds(units.sizes.length, folds)[fold];
  const places = counting(units.sizes.length);
  return { train: rowsOf(units, places, 0, from), test: rowsOf(units, places, from, to) };
}

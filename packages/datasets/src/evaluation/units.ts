// The units of a split are what it keeps whole: the groups, or else the single rows.
import { argmax, type Label } from '@bochner/numerics';
import { classIndices, type Dataset, distinct } from '../dataset.js';

export interface Units {
  /** The unit of each row. Units are numbered as they first appear. */
  ofRow: Int32Array;
  /** The rows in each unit. */
  sizes: Int32Array;
  /** The commonest class of each unit, or all zeros if the split is not stratified. */
  strata: Int32Array;
  strataCount: number;
}

function commonestClasses(ofRow: Int32Array, count: number, places: Int32Array, classes: number): Int32Array {
  if (count === ofRow.length) return places;
  const tallies = new Int32Array(count * classes);
  for (let row = 0; row < ofRow.length; row++) tallies[ofRow[row] * classes + places[row]]++;
  return new Int32Array(count).map((_, unit) => argmax(tallies.subarray(unit * classes, (unit + 1) * classes)));
}

export function counting(count: number): Int32Array {
  const numbers = new Int32Array(count);
  for (let index = 0; index < count; index++) numbers[index] = index;
  return numbers;
}

export function unitsOf(data: Dataset, groups: readonly Label[] | undefined, isStratified: boolean): Units {
  const names = groups && [...distinct(groups)];
  const count = names?.length ?? data.x.shape[0];
  const ofRow = names ? classIndices('split', groups, names) : counting(count);
  const sizes = new Int32Array(count);
  for (let row = 0; row < ofRow.length; row++) sizes[ofRow[row]]++;
  const { labels, classes } = data;
  if (!isStratified || !labels || !classes) return { ofRow, sizes, strata: new Int32Array(count), strataCount: 1 };
  const strata = commonestClasses(ofRow, count, classIndices('split', labels, classes), classes.length);
  return { ofRow, sizes, strata, strataCount: classes.length };
}

/** The rows, in their order, of the units whose entry in `keys` is from `from` to before `to`, or else is not. */
export function rowsOf({ ofRow }: Units, keys: Int32Array, from: number, to: number, isWithin = true): Int32Array {
  const rows = new Int32Array(ofRow.length + 1);
  const flip = Number(!isWithin);
  let count = 0;
  for (let row = 0; row < ofRow.length; row++) {
    const key = keys[ofRow[row]];
    rows[count] = row;
    count += (Number(key >= from) & Number(key < to)) ^ flip;
  }
  return rows.slice(0, count);
}

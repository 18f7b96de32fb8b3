// The units of a split are what it keeps whole: the groups, or else the single rows.
import { argmax, type Label } from '@bochner/numerics';
import { classIndices, type Dataset } from '../dataset.js';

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
  ofRow.forEach((unit, row) => tallies[unit * classes + places[row]]++);
  return new Int32Array(count).map((_, unit) => argmax(tallies.subarray(unit * classes, (unit + 1) * classes)));
}

export function unitsOf(data: Dataset, groups: readonly Label[] | undefined, isStratified: boolean): Units {
  const names = groups && [...new Set(groups)];
  const count = names?.length ?? data.x.shape[0];
  const ofRow = names ? classIndices('split', groups, names) : new Int32Array(count).map((_, row) => row);
  const sizes = new Int32Array(count);
  for (const unit of ofRow) sizes[unit]++;
  const { labels, classes } = data;
  if (!isStratified || !labels || !classes) return { ofRow, sizes, strata: new Int32Array(count), strataCount: 1 };
  const strata = commonestClasses(ofRow, count, classIndices('split', labels, classes), classes.length);
  return { ofRow, sizes, strata, strataCount: classes.length };
}

/** The rows, in their order, of the units that `isChosen`. */
export function rowsOf({ ofRow }: Units, isChosen: (unit: number) => boolean): Int32Array {
  const rows = new Int32Array(ofRow.length);
  let count = 0;
  for (let row = 0; row < rows.length; row++) if (isChosen(ofRow[row])) rows[count++] = row;
  return rows.slice(0, count);
}

import { describe, isList } from '../options.js';
import { copyInto, zeros } from './allocate.js';
import { type ArrayInput, requireFinite, toNDArray } from './convert.js';
import { NDArray } from './ndarray.js';
import { pickRows } from './pick-rows.js';

/** The name or the number of a class. */
export type Label = number | string;

/** The distinct labels, in the order that data sets and classifiers give their columns. */
export function classesOf<Class extends Label>(labels: Iterable<Class>): Class[] {
  return [...new Set(labels)].sort((a, b) => (a < b ? -1 : 1));
}

/** `first` and then `second`, along the first axis. */
export function stackRows(first: NDArray, second: NDArray): NDArray {
  const stacked = zeros([first.shape[0] + second.shape[0], ...first.shape.slice(1)]);
  copyInto(copyInto(stacked.data, first.data), second.data, first.data.length);
  return stacked;
}

/** Inputs, one along each index of the first axis. They carry their labels so that figures can show them. */
export class Examples extends NDArray {
  readonly labels?: readonly Label[];

  /** @internal */
  constructor(data: Float64Array, shape: readonly number[], labels?: readonly Label[]) {
    super(data, shape);
    this.labels = labels;
  }

  /** These examples and then `others` of the same shape, without labels. */
  followedBy(others: ArrayInput): Examples {
    const next = others instanceof Examples ? others : toExamples('followedBy: others', others);
    const [own, theirs] = [this, next].map(({ shape }) => shape.slice(1).join(', '));
    if (own !== theirs) throw new RangeError(`followedBy: expected examples of shape [${own}], got [${theirs}].`);
    const { data, shape } = stackRows(this, next);
    return new Examples(data, shape);
  }

  /** The examples at these indices. */
  pick(indices: ArrayLike<number>): Examples {
    const [count] = this.shape;
    if (!isList(indices)) throw new TypeError(`pick: expected a list of indices, got ${describe(indices)}.`);
    for (let place = 0; place < indices.length; place++) {
      const index = indices[place];
      if (!(Number.isInteger(index) && index >= 0 && index < count))
        throw new RangeError(`pick: ${describe(index)} is no index into ${count} examples.`);
    }
    const { data, shape } = pickRows(this, indices);
    return new Examples(data, shape, this.labels && Array.from(indices, (index) => this.labels![index]));
  }
}

/** Views `input` as finite examples with at least two axes. A vector holds one-dimensional examples. */
export function toExamples(name: string, input: ArrayInput): Examples {
  const array = toNDArray(name, input);
  requireFinite(name, array);
  if (array instanceof Examples) return array;
  return new Examples(array.data, array.shape.length < 2 ? [array.data.length, 1] : array.shape);
}

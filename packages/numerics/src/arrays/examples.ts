import { type ArrayInput, requireFinite, toNDArray } from './convert.js';
import { NDArray } from './ndarray.js';

export type Label = number | string;

/** Inputs, one along each index of the first axis. They carry their labels so that figures can show them. */
export class Examples extends NDArray {
  readonly labels?: readonly Label[];

  constructor(data: Float64Array, shape: readonly number[], labels?: readonly Label[]) {
    super(data, shape);
    this.labels = labels;
  }
}

/** Views `input` as finite examples with at least two axes. A vector holds one-dimensional examples. */
export function toExamples(name: string, input: ArrayInput): Examples {
  const array = toNDArray(name, input);
  requireFinite(name, array);
  const shape = array.shape.length < 2 ? [array.data.length, 1] : array.shape;
  return new Examples(array.data, shape, array instanceof Examples ? array.labels : undefined);
}

import type { Matrix } from 'ml-matrix';
import { platform } from '#platform';

export type Nested = number | readonly Nested[];

/** A float64 array of any shape, stored row by row. `ndarray` makes one. */
export class NDArray {
  readonly data: Float64Array;
  readonly shape: readonly number[];

  /** @internal */
  constructor(data: Float64Array, shape: readonly number[]) {
    if (!shape.every((size) => Number.isInteger(size) && size >= 0) || sizeOf(shape) !== data.length) {
      throw new RangeError(`ndarray: ${data.length} values do not fill the shape [${shape.join(', ')}].`);
    }
    this.data = data;
    this.shape = [...shape];
  }

  /** The entry at one index for each axis. */
  get(...indices: number[]): number {
    const inside = indices.every((index, axis) => Number.isInteger(index) && index >= 0 && index < this.shape[axis]);
    if (!inside || indices.length !== this.shape.length) {
      throw new RangeError(`get: [${indices.join(', ')}] is no index into the shape [${this.shape.join(', ')}].`);
    }
    return this.data[indices.reduce((offset, index, axis) => offset * this.shape[axis] + index, 0)];
  }

  /** A copy as nested arrays. For other than two axes, name the type: `toArray<number[][][]>()`. */
  toArray<T extends Nested = number[][]>(): T {
    const nest = (offset: number, axis: number): Nested =>
      axis === this.shape.length
        ? this.data[offset]
        : Array.from({ length: this.shape[axis] }, (_, index) => nest(offset * this.shape[axis] + index, axis + 1));
    return nest(0, 0) as T;
  }

  /** A copy as an ml-matrix `Matrix`. */
  toMatrix(): Matrix {
    if (this.shape.length !== 2) {
      throw new RangeError(`toMatrix: expected two axes, got the shape [${this.shape.join(', ')}].`);
    }
    return platform.mlMatrix().Matrix.from1DArray(this.shape[0], this.shape[1], this.data);
  }
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

import { binaries } from '../generated/linear-map.js';
import { SimdModule } from '../simd.js';
import type { Block } from './block.js';

type CombineRows = (matrix: number, size: number, stride: number, from: number, to: number) => void;

export function paddedLength(size: number): number {
  return 12 * Math.ceil(size / 12);
}

/** Writes a lower triangle and its transpose with padded rows. */
export function storeTriangle({ data, rows, stride }: Block, plain: Float64Array, transposed: Float64Array): void {
  const padded = paddedLength(rows);
  for (let i = 0; i < rows; i++)
    for (let j = 0; j <= i; j++) plain[i * padded + j] = transposed[j * padded + i] = data[i * stride + j];
}

/** Multiplies by one small lower triangle L many times, where a call to BLAS would cost more than the arithmetic. */
export class TriangularMap {
  /** The vector to multiply, and the two products. */
  readonly input: Float64Array;
  readonly product: Float64Array;
  readonly transposedProduct: Float64Array;
  readonly #combineRows: CombineRows;
  readonly #size: number;
  readonly #stride: number;
  readonly #matrices: Float64Array[];
  readonly #at: Int32Array;

  constructor(lower: Block) {
    const simd = new SimdModule<{ combineRows: CombineRows }>(binaries);
    const size = (this.#size = lower.rows);
    const stride = (this.#stride = paddedLength(size));
    const arrays = simd.scratch(stride, stride, stride, size * stride, size * stride);
    [this.input, this.product, this.transposedProduct] = arrays.map((array) => array.subarray(0, size));
    this.#matrices = arrays.slice(3);
    this.#at = Int32Array.from(arrays, ({ byteOffset }) => byteOffset);
    this.#combineRows = simd.functions.combineRows;
    this.replace(lower);
  }

  replace(lower: Block): void {
    storeTriangle(lower, this.#matrices[0], this.#matrices[1]);
  }

  /** product ← L · input. */
  apply(): void {
    this.#combineRows(this.#at[4], this.#size, this.#stride, this.#at[0], this.#at[1]);
  }

  /** transposedProduct ← Lᵀ · input. */
  applyTransposed(): void {
    this.#combineRows(this.#at[3], this.#size, this.#stride, this.#at[0], this.#at[2]);
  }
}

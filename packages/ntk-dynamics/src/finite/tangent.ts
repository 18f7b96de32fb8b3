import { allocate, type Block, block, type Examples, multiply, rowsOf } from '@bochner/numerics';
import type { FiniteNetwork, GradientFactors } from './finite-network.js';
import { addOuterProducts, spreadRow } from './stages.js';

/** Adds to each entry of `change` the inner product of its row of `delta` with its example's row of `units`. */
function addInnerProducts(
  change: Float64Array,
  { data: delta, columns }: Block,
  units: Float64Array,
  outputs: number,
): void {
  for (let row = 0, at = 0; row < change.length; row++) {
    let from = Math.floor(row / outputs) * columns;
    let total = 0;
    const end = at + columns;
    for (; at + 1 < end; at += 2, from += 2) total += delta[at] * units[from] + delta[at + 1] * units[from + 1];
    change[row] += at < end ? total + delta[at++] * units[from] : total;
  }
}

/** Sets each example's row of `units` to the sum of its rows of `delta`, weighted by their `slopes`. */
function weighRows(units: Float64Array, { data: delta, columns }: Block, slopes: Float64Array, outputs: number): void {
  for (let row = 0, at = 0; row < slopes.length; row++) {
    const slope = slopes[row];
    const end = at + columns;
    let to = Math.floor(row / outputs) * columns;
    if (row % outputs === 0) while (at < end) units[to++] = slope * delta[at++];
    else while (at < end) units[to++] += slope * delta[at++];
  }
}

/** The Jacobian J of a network's outputs at some inputs, as its two products. */
export class Tangent {
  readonly #outputs: number;
  /** `first` is the place of a part's arrays among all, and `units` is room for a row of it per example. */
  readonly #parts: (GradientFactors & { first: number; units: Block })[];

  constructor(network: FiniteNetwork, x: Examples) {
    let arrays = 0;
    this.#outputs = network.outputs;
    this.#parts = network.gradients(x).map((factors) => {
      const first = arrays;
      arrays += factors.input ? 2 : 1;
      return { ...factors, first, units: block(x.shape[0], factors.delta.columns) };
    });
  }

  /** J move: the change in the outputs. */
  push(move: Float64Array[]): Float64Array {
    const change = allocate(this.#parts[0].delta.rows);
    for (const { input, delta, weightScale, biasScale, first, units } of this.#parts) {
      spreadRow(units, move[input ? first + 1 : first], biasScale, 0);
      if (input)
        multiply(input, block(input.columns, delta.columns, move[first]), { into: units, scale: weightScale, keep: 1 });
      addInnerProducts(change, delta, units.data, this.#outputs);
    }
    return change;
  }

  /** into ← keep · into + scale · Jᵀ slopes, where `slopes` may cover only the first examples. */
  pull(slopes: Float64Array, into: Float64Array[], scale: number, keep: number): void {
    for (const part of this.#parts) {
      weighRows(part.units.data, part.delta, slopes, this.#outputs);
      const delta = rowsOf(part.units, 0, slopes.length / this.#outputs);
      addOuterProducts({ ...part, delta }, into.slice(part.first), scale, keep);
    }
  }
}

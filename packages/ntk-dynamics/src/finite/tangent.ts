import { addScaled, allocate, block, type Block, dot, type Examples, multiply, rowOf, rowsOf } from '@bochner/numerics';
import type { FiniteNetwork, GradientFactors } from './finite-network.js';
import { addOuterProducts } from './stages.js';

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
      const shift = move[input ? first + 1 : first].map((value) => biasScale * value);
      for (let row = 0; row < units.rows; row++) rowOf(units, row).set(shift);
      if (input)
        multiply(input, block(input.columns, delta.columns, move[first]), { into: units, scale: weightScale, keep: 1 });
      for (let row = 0; row < delta.rows; row++)
        change[row] += dot(rowOf(delta, row), rowOf(units, Math.floor(row / this.#outputs)));
    }
    return change;
  }

  /** into ← keep · into + scale · Jᵀ slopes, where `slopes` may cover only the first examples. */
  pull(slopes: Float64Array, into: Float64Array[], scale: number, keep: number): void {
    for (const part of this.#parts) {
      part.units.data.fill(0);
      slopes.forEach((slope, row) =>
        addScaled(rowOf(part.units, Math.floor(row / this.#outputs)), slope, rowOf(part.delta, row)),
      );
      const delta = rowsOf(part.units, 0, slopes.length / this.#outputs);
      addOuterProducts({ ...part, delta }, into.slice(part.first), scale, keep);
    }
  }
}

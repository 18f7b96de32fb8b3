// Under the squared error each eigenvector of the kernel is learnt on its own: f(t) = f₀ + Θ(·, X) Θ⁻¹ (1 − e^(−tΘ)) (y − f₀(X)).
import { block, type Block, copyBlock, multiply, rowOf, rowsOf, symmetricEigen } from '@bochner/numerics';

export class Modes {
  readonly #values: Float64Array;
  /** The eigenvectors, as rows. */
  readonly vectors: Block;
  /** Θ(·, X) times each eigenvector, as columns. */
  readonly shapes: Block;

  constructor(coupling: Block) {
    const size = coupling.columns;
    const { values, vectors } = symmetricEigen(rowsOf(coupling, 0, size));
    const floor = Number.EPSILON * size * values[size - 1];
    this.#values = values.map((value) => (value > floor ? value : 0));
    this.vectors = vectors;
    this.shapes = block(coupling.rows, size);
    // On the training inputs that is λ times the vector, which a product would round badly for a small λ.
    for (let row = 0; row < size; row++)
      for (let mode = 0; mode < size; mode++)
        this.shapes.data[row * size + mode] = this.#values[mode] * vectors.data[mode * size + row];
    const others = coupling.rows - size;
    if (others > 0)
      multiply(rowsOf(coupling, size, others), vectors, { into: rowsOf(this.shapes, size, others), transposeB: true });
  }

  /** `components`, with a row for each mode, times (1 − e^(−λ time))/λ. A mode of eigenvalue 0 is never learnt. */
  learnt(components: Block, time: number): Block {
    const scaled = copyBlock(components);
    this.#values.forEach((value, mode) => {
      const gain = value > 0 ? -Math.expm1(-value * time) / value : 0;
      const row = rowOf(scaled, mode);
      for (let i = 0; i < row.length; i++) row[i] *= gain;
    });
    return scaled;
  }
}

// Under the squared error each eigenvector of the kernel is learnt on its own: f(t) = f₀ + Θ(·, X) Θ⁻¹ (1 − e^(−tΘ)) (y − f₀(X)).
import { block, type Block, multiply, place, rowsOf, symmetricEigen } from '@bochner/numerics';

function scaleRows(from: Block, scales: Float64Array, { data, stride }: Block): void {
  const { data: source, rows, columns, stride: step } = from;
  for (let row = 0; row < rows; row++)
    for (let i = 0; i < columns; i++) data[row * stride + i] = scales[row] * source[row * step + i];
}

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
    const scaled = block(size, size);
    scaleRows(vectors, this.#values, scaled);
    place(scaled, rowsOf(this.shapes, 0, size), { transposed: true });
    const others = coupling.rows - size;
    if (others > 0)
      multiply(rowsOf(coupling, size, others), vectors, { into: rowsOf(this.shapes, size, others), transposeB: true });
  }

  /** `components`, with a row for each mode, times (1 − e^(−λ time))/λ. A mode of eigenvalue 0 is never learnt. */
  learnt(components: Block, time: number, into: Block = block(components.rows, components.columns)): Block {
    const gains = this.#values.slice();
    for (let mode = 0; mode < gains.length; mode++)
      if (gains[mode] > 0) gains[mode] = -Math.expm1(-gains[mode] * time) / gains[mode];
    scaleRows(components, gains, into);
    return into;
  }
}

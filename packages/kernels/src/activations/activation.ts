/** An activation as finite and infinite networks use it. */
export interface Activation {
  /** Replaces each value by its activation, and writes the derivative there to `slopes`. */
  apply(values: Float64Array, slopes: Float64Array): void;
  /** The export of `assembly/covariances.ts` that holds its Gaussian expectations. */
  formula: string;
  /** The constants that make the formula give `scale` times the expectations. */
  parameters(scale: number): readonly number[];
  /** What the formula needs of one input whose variance is `q`. */
  terms(q: number): readonly number[];
}

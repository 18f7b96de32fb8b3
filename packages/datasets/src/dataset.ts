import type { Examples, Label, NDArray } from '@bochner/numerics';

/** Examples with their targets, one a row. */
export interface Dataset {
  x: Examples;
  /** One-hot rows, for classes. */
  y: NDArray;
  labels: readonly Label[];
}

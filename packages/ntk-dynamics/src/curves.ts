import type { Result } from '@bochner/numerics';

/** Losses against time, where time counts as steps do. */
export interface LossCurves<Kind extends string> extends Result<Kind> {
  /** What a legend calls the model. */
  name: string;
  lossTitle: string;
  times: Float64Array;
  trainLoss: Float64Array;
  /** Present when `test` was given. */
  testLoss?: Float64Array;
}

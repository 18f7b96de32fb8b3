import type { Block } from '@bochner/numerics';

/** A loss, summed over examples. Outputs and targets have one example a row, with no padding between rows. */
export interface Loss {
  /** What an axis calls it. */
  title: string;
  /** Set if it has no kink, so that an integrator's estimate of its own error can be trusted. */
  isSmooth?: boolean;
  /** @internal Says what is wrong with these targets, if anything. */
  objection?(targets: Block): string | undefined;
  /** @internal The largest second derivative in one example's outputs, which limits the learning rate. */
  curvature?(targets: Block): number;
  /** @internal Returns the loss and, if asked, writes its derivative in each output. */
  evaluate(outputs: Float64Array, targets: Block, gradient?: Float64Array): number;
}

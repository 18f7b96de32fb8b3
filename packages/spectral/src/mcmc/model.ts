import type { Random, Target } from '@bochner/numerics';

/** A model for the sampler. It is built from plain settings on whichever thread runs a chain. */
export interface SampledModel<Settings> {
  size(settings: Settings): number;
  target(settings: Settings, source: Random): Target;
  /** Writes the AR coefficients, the MA coefficients and the noise variance at `position`. */
  parameters(settings: Settings, position: Float64Array, source: Random, into: Float64Array): void;
  nanosecondsPerGradient(settings: Settings): number;
}

/** The log density of u when tanh u is uniform on (−1, 1). */
export function logUniformPartial(partial: number): number {
  return Math.log1p(-partial * partial);
}

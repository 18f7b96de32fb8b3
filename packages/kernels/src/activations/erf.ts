import { erf } from '@bochner/numerics';
import { type Activation, closedForm } from './activation.js';

/** a · erf(b x) + c. */
export function scaledErf({ a, b, c }: { a: number; b: number; c: number }): Activation {
  const offset = 1 / (2 * b * b);
  return {
    at: (x) => a * erf(b * x) + c,
    slopeAt: (x) => ((2 * a * b) / Math.sqrt(Math.PI)) * Math.exp(-((b * x) ** 2)),
    expectations: (variances, scale) =>
      closedForm(
        'erf',
        [(2 * scale * a * a) / Math.PI, offset, scale * c * c],
        variances,
        (q) => 1 / Math.sqrt(offset + q),
      ),
  };
}

import type { Activation } from './activation.js';
import { bySeries } from './hermite.js';

/** a · tanh(b x) + c. */
export function scaledTanh({ a, b, c }: { a: number; b: number; c: number }): Activation {
  const at = (x: number): number => a * Math.tanh(b * x) + c;
  return {
    at,
    width: 1 / Math.abs(b),
    slopeAt: (x) => (a * b) / Math.cosh(b * x) ** 2,
    expectations: (variances, scale) => bySeries(at, variances, scale),
  };
}

import { type Activation, closedForm } from './activation.js';

/** a · sin(b x + c). */
export function sinusoid({ a, b, c }: { a: number; b: number; c: number }): Activation {
  return {
    at: (x) => a * Math.sin(b * x + c),
    slopeAt: (x) => a * b * Math.cos(b * x + c),
    expectations: (variances, scale) =>
      closedForm(
        'exponentials',
        [(scale * a * a) / 2, b * b, (scale * a * a * Math.cos(2 * c)) / 2],
        variances,
        (q) => (-b * b * q) / 2,
      ),
  };
}

/** a · exp(b x). */
export function exponential({ a, b }: { a: number; b: number }): Activation {
  return {
    at: (x) => a * Math.exp(b * x),
    slopeAt: (x) => a * b * Math.exp(b * x),
    expectations: (variances, scale) =>
      closedForm('exponentials', [scale * a * a, b * b, 0], variances, (q) => (b * b * q) / 2),
  };
}

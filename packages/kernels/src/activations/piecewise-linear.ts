import { type Activation, closedForm, inverseRoot } from './activation.js';

/** a · min(x, 0) + b · max(x, 0). */
export function piecewiseLinear({ a, b }: { a: number; b: number }): Activation {
  const bend = (b - a) ** 2;
  return {
    at: (x) => x * (x > 0 ? b : a),
    slopeAt: (x) => (x > 0 ? b : a),
    applyAll(values, slopes) {
      for (let i = 0; i < values.length; i++) values[i] *= slopes[i] = a + (b - a) * Number(values[i] > 0);
    },
    expectations: (variances, scale) =>
      closedForm(
        'relu',
        [(scale * bend) / (2 * Math.PI), scale * (a * b + bend / 4)],
        variances,
        inverseRoot,
        Math.sqrt,
      ),
  };
}

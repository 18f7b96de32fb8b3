import { sum, tabulate } from '@bochner/numerics';
import { type Activation, closedForm, type Expectations } from './activation.js';
import { bySeries } from './hermite.js';

// Past this variance the series needs so many terms that the mixture is quicker.
const SERIES_UP_TO = 12;

// tanh x = E erf(x/(√2 K)) for Kolmogorov's K. This is the trapezoid rule in log K, good to 1e-9.
const SCALES = tabulate(17, (node) => Math.exp(-1.5 + 0.17 * node));
const DENSITIES = SCALES.map((x) => sum(tabulate(30, (k) => (-1) ** k * (k * x) ** 2 * -Math.exp(-2 * (k * x) ** 2))));

function byMixture(a: number, b: number, c: number, variances: Float64Array, scale: number): Expectations {
  const terms = Array.from(SCALES, (size, node) =>
    [1, DENSITIES[node] / sum(DENSITIES), size / Math.abs(b)].map(
      (factor) => (q: number) => factor / Math.sqrt((size / b) ** 2 + q),
    ),
  );
  return closedForm('erfMixture', [(2 * scale * a * a) / Math.PI, 0, scale * c * c], variances, ...terms.flat());
}

/** a · tanh(b x) + c. */
export function scaledTanh({ a, b, c }: { a: number; b: number; c: number }): Activation {
  const at = (x: number): number => a * Math.tanh(b * x) + c;
  return {
    at,
    slopeAt: (x) => (a * b) / Math.cosh(b * x) ** 2,
    expectations: (variances, scale) =>
      variances.some((q) => q * b * b > SERIES_UP_TO)
        ? byMixture(a, b, c, variances, scale)
        : bySeries(at, variances, scale),
  };
}

import { erf } from '@bochner/numerics';
import { type Activation, type ActivationLayer, defineFamily, closedForm } from './activation.js';

const normalCdf = (x: number): number => (1 + erf(x / Math.SQRT2)) / 2;

function exactGelu(): Activation {
  return {
    at: (x) => x * normalCdf(x),
    slopeAt: (x) => normalCdf(x) + (x * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI),
    expectations: (variances, scale) =>
      closedForm(
        'gelu',
        [scale / (2 * Math.PI)],
        variances,
        (q) => 1 / Math.sqrt(1 + q),
        (q) => q,
        (q) => 1 / (1 + q),
      ),
  };
}

const layer = defineFamily('gelu', exactGelu);

/** x Φ(x), for the normal distribution function Φ: the exact GELU, and not its approximation by tanh. */
export function gelu(): ActivationLayer {
  return layer('gelu', {});
}

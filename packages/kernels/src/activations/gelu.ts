import { erf } from '@bochner/numerics';
import { type Activation, type ActivationLayer, defineFamily, closedForm } from './activation.js';
import { applyErf } from './values.js';

const normalCdf = (x: number): number => (1 + erf(x / Math.SQRT2)) / 2;

const inputs = new Float64Array(1024);

function applyAll(values: Float64Array, slopes: Float64Array): void {
  for (let start = 0; start < values.length; start += inputs.length) {
    const [cdf, density] = [values, slopes].map((all) =>
      all.subarray(start, Math.min(values.length, start + inputs.length)),
    );
    inputs.set(cdf);
    applyErf(cdf, density, 0.5, Math.SQRT1_2, 0.5);
    for (let i = 0; i < cdf.length; i++) {
      density[i] = cdf[i] + inputs[i] * density[i];
      cdf[i] *= inputs[i];
    }
  }
}

function exactGelu(): Activation {
  return {
    at: (x) => x * normalCdf(x),
    slopeAt: (x) => normalCdf(x) + (x * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI),
    applyAll,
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

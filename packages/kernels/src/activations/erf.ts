import { erf as erfAt, extent, readOptions } from '@bochner/numerics';
import {
  type Activation,
  type ActivationLayer,
  defineFamily,
  type ActivationOptions,
  closedForm,
  SHAPING,
} from './activation.js';
import { applyErf } from './values.js';

// Up to this many times 1/2b², the formula needs no guard against rounding.
const MODEST_VARIANCE = 100;

/** a · erf(b x) + c. */
function scaledErf({ a, b, c }: { a: number; b: number; c: number }): Activation {
  const offset = 1 / (2 * b * b);
  return {
    at: (x) => a * erfAt(b * x) + c,
    slopeAt: (x) => ((2 * a * b) / Math.sqrt(Math.PI)) * Math.exp(-((b * x) ** 2)),
    applyAll: (values, slopes) => applyErf(values, slopes, a, b, c),
    expectations: (variances, scale) =>
      closedForm(
        extent(variances)[1] < MODEST_VARIANCE * offset ? 'modestErf' : 'erf',
        [(2 * scale * a * a) / Math.PI, offset, scale * c * c],
        variances,
        (q) => 1 / Math.sqrt(offset + q),
      ),
  };
}

const layer = defineFamily('erf', scaledErf);

/** a · erf(b x) + c, with the defaults 1, 1 and 0. It is shaped like tanh, and its kernels have a closed form. */
export function erf(options: ActivationOptions = {}): ActivationLayer {
  return layer('erf', readOptions('erf', options, SHAPING));
}

/** The erf that comes closest to the sigmoid, and is quicker. */
export function sigmoidLike(): ActivationLayer {
  return layer('sigmoidLike', { a: 0.5, b: 1 / 2.4020563531719796, c: 0.5 });
}

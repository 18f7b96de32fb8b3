import { extent, is, readOptions } from '@bochner/numerics';
import {
  type Activation,
  type ActivationLayer,
  defineFamily,
  type ActivationOptions,
  closedForm,
  SHAPING,
} from './activation.js';

const LARGEST_PHASE_VARIANCE = 1e10;

/** a · sin(b x + c). */
function sinusoid({ a, b, c }: { a: number; b: number; c: number }): Activation {
  return {
    at: (x) => a * Math.sin(b * x + c),
    slopeAt: (x) => a * b * Math.cos(b * x + c),
    expectations(variances, scale) {
      if (b * b * extent(variances)[1] > LARGEST_PHASE_VARIANCE)
        throw new RangeError('The inputs of a sinusoid are so large that rounding loses their phase. Scale them down.');
      const parameters = [(scale * a * a) / 2, b * b, (scale * a * a * Math.cos(2 * c)) / 2];
      const exponent = (q: number): number => (-b * b * q) / 2;
      return closedForm('sinusoid', parameters, variances, exponent, (q) => Math.exp(exponent(q)));
    },
  };
}

/** a · exp(b x). */
function exponential({ a, b }: { a: number; b: number }): Activation {
  return {
    at: (x) => a * Math.exp(b * x),
    slopeAt: (x) => a * b * Math.exp(b * x),
    expectations: (variances, scale) =>
      closedForm('exponential', [scale * a * a, b * b], variances, (q) => (b * b * q) / 2),
  };
}

const sinusoidLayer = defineFamily('sinusoid', sinusoid);
const exponentialLayer = defineFamily('exponential', exponential);

/** a · sin(b x + c), with the defaults 1, 1 and 0. */
export function sin(options: ActivationOptions = {}): ActivationLayer {
  return sinusoidLayer('sin', readOptions('sin', options, SHAPING));
}

/** a · cos(b x + c), with the defaults 1, 1 and 0. */
export function cos(options: ActivationOptions = {}): ActivationLayer {
  const { a, b, c } = readOptions('cos', options, SHAPING);
  return sinusoidLayer('cos', { a, b, c: c + Math.PI / 2 });
}

/**
 * √2 sin(√(2γ) x + π/4), whose NNGP is exp(−γ (q + q′ − 2c)). γ defaults to 1. Its name for `mlp` is 'rbf'. For the RBF
 * kernel itself, see `squaredExponential`.
 */
export function rbfActivation(options: { gamma?: number } = {}): ActivationLayer {
  const { gamma } = readOptions('rbfActivation', options, { gamma: is.positive.or(1) });
  return sinusoidLayer('rbf', { a: Math.SQRT2, b: Math.sqrt(2 * gamma), c: Math.PI / 4 });
}

/** a · exp(b x), with the defaults 1 and 1. Its kernels overflow within a few layers unless the weights are small. */
export function exp(options: Omit<ActivationOptions, 'c'> = {}): ActivationLayer {
  return exponentialLayer('exp', readOptions('exp', options, { a: SHAPING.a, b: SHAPING.b }));
}

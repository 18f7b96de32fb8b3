import { type ArrayInput, copyBlock, describe, is, ndarray, readOptions, toNDArray } from '@bochner/numerics';
import { factorWithJitter } from '../gp/factor.js';
import { Kernel } from '../kernel.js';
import { symmetricMatrix } from '../input-checks.js';
import type { KernelFunction } from './pairwise.js';

/** The options of the kernels that depend on distance alone. */
export interface StationaryOptions {
  /** The value at distance 0. Default 1. */
  variance?: number;
  /** One for all inputs, or one for each. Left out it is 1, and a Gaussian process that fits its noise fits it too. */
  lengthScale?: number | readonly number[];
}

const variance = is.positive.or(1);
const STATIONARY = { variance, lengthScale: is.either(is.positive, is.listOf(is.positive)) };

/** variance · exp(−r²/2), where r is the distance in length scales. */
export function squaredExponential(options: StationaryOptions = {}): Kernel {
  return new Kernel('Squared exponential', {
    type: 'stationary',
    profile: 'squaredExponential',
    ...readOptions('squaredExponential', options, STATIONARY),
  });
}

/** variance · exp(−r). */
export function exponential(options: StationaryOptions = {}): Kernel {
  return new Kernel('Exponential', {
    type: 'stationary',
    profile: 'matern',
    nu: 0.5,
    ...readOptions('exponential', options, STATIONARY),
  });
}

/** variance · 2^(1−ν)/Γ(ν) · sᵛ Kᵥ(s), with s = √(2ν) r. Its draws have ⌈ν⌉ − 1 derivatives. ν defaults to 1.5. */
export function matern(options: StationaryOptions & { nu?: number } = {}): Kernel {
  const settings = readOptions('matern', options, {
    ...STATIONARY,
    nu: is.numberThat('a number from 0.05 to 10⁶', (nu) => nu >= 0.05 && nu <= 1e6).or(1.5),
  });
  return new Kernel(`Matérn ${settings.nu}`, { type: 'stationary', profile: 'matern', ...settings });
}

/** variance · (1 + r²/2α)^(−α). α defaults to 1. */
export function rationalQuadratic(options: StationaryOptions & { alpha?: number } = {}): Kernel {
  const settings = readOptions('rationalQuadratic', options, { ...STATIONARY, alpha: is.positive.or(1) });
  return new Kernel('Rational quadratic', { type: 'stationary', profile: 'rationalQuadratic', ...settings });
}

/** variance · exp(−2 Σ sin²(π Δ/period)/lengthScale²), summed over the differences Δ of the inputs. The period defaults to 1. */
export function periodic(options: StationaryOptions & { period?: number } = {}): Kernel {
  return new Kernel('Periodic', {
    type: 'stationary',
    profile: 'periodic',
    ...readOptions('periodic', options, { ...STATIONARY, period: is.positive.or(1) }),
  });
}

/** variance · min(s, t), for one input. The two sides of zero are independent. */
export function brownian(options: { variance?: number } = {}): Kernel {
  return new Kernel('Brownian', {
    type: 'pairwise',
    rule: 'brownian',
    ...readOptions('brownian', options, { variance }),
  });
}

/** variance · x·x′ + offset. The offset defaults to 0. */
export function linear(options: { variance?: number; offset?: number } = {}): Kernel {
  return new Kernel('Linear', {
    type: 'dotProduct',
    degree: 1,
    ...readOptions('linear', options, { variance, offset: is.nonNegative.or(0) }),
  });
}

/** (variance · x·x′ + offset)^degree. The defaults are 1, 1 and 2. */
export function polynomial(options: { variance?: number; offset?: number; degree?: number } = {}): Kernel {
  const settings = readOptions('polynomial', options, {
    variance,
    offset: is.nonNegative.or(1),
    degree: is.integer(1, 100).or(2),
  });
  return new Kernel('Polynomial', { type: 'dotProduct', ...settings });
}

/** Cho and Saul's (‖x‖‖x′‖)ⁿ Jₙ(θ)/π of order n = 0, 1 or 2, composed `depth` times. Both default to 1. */
export function arcCosine(options: { order?: number; depth?: number } = {}): Kernel {
  const settings = readOptions('arcCosine', options, {
    order: is.integer(0, 2).or(1),
    depth: is.integer(1, 10000).or(1),
  });
  return new Kernel(`Arc-cosine ${settings.order}`, { type: 'arcCosine', ...settings });
}

/** Your own symmetric, positive semi-definite function of two flattened examples. It runs on one thread. */
export function customKernel(at: KernelFunction): Kernel {
  if (typeof at !== 'function') throw new TypeError(`customKernel: expected a function, got ${describe(at)}.`);
  return new Kernel('Custom kernel', { type: 'pairwise', rule: 'custom', at });
}

/** A kernel given by its matrix over all the examples. Its inputs are then row numbers, from 0. The matrix is copied, and factorised once to check it. */
export function precomputed(values: ArrayInput): Kernel {
  const matrix = ndarray(toNDArray('precomputed: the matrix', values));
  const square = symmetricMatrix('precomputed', matrix);
  factorWithJitter('precomputed', () => copyBlock(square), 0);
  return new Kernel('Precomputed', { type: 'pairwise', rule: 'precomputed', matrix });
}

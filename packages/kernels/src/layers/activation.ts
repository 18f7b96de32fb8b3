import { describe, is, readOptions } from '@bochner/numerics';
import { objectionTo } from '../activations/custom.js';
import type { ActivationDescription } from '../activations/index.js';
import type { Tail } from '../engine/strip.js';
import type { Pass } from '../network/pass.js';
import { type LayerType, Misplaced, type Step } from './layer.js';

export interface ActivationLayer {
  type: 'activation';
  /** What errors and figures call it. */
  name: string;
  activation: ActivationDescription;
}

/** An activation, or without one a division by √(q + epsilon), and the dense layer after it if there is one. */
export interface ActivationStep extends Step, Tail {
  slot: number;
  scale: number;
  epsilon?: number;
}

export const activationType: LayerType<ActivationLayer> = {
  output(_, input) {
    if (!input.isGaussian)
      throw new Misplaced(
        'needs normal inputs, which only a layer with weights gives. Put dense() or conv() before it.',
      );
    return { ...input, isGaussian: false, isFresh: false };
  },
  steps: ({ activation }, { newSlot }): ActivationStep[] => [
    { op: 'activation', slot: newSlot(), activation, scale: 1, shift: 0, trainable: 0 },
  ],
  runners: { activation: (step: ActivationStep, pass: Pass) => pass.activate(step) },
};

function layer(name: string, activation: ActivationDescription): ActivationLayer {
  return { type: 'activation', name, activation };
}

/** The constants in a · φ(b x) + c, or for a sinusoid a · φ(b x + c). The defaults are 1, 1 and 0. */
export interface Shaping {
  a?: number;
  b?: number;
  c?: number;
}

const SHAPING = {
  a: is.number.or(1),
  b: is.numberThat('a number other than 0', (b) => b !== 0).or(1),
  c: is.number.or(0),
};

export function relu(): ActivationLayer {
  return layer('relu', { family: 'piecewiseLinear', a: 0, b: 1 });
}

/** The default slope below zero is 0.01. */
export function leakyRelu(options: { slope?: number } = {}): ActivationLayer {
  return layer('leakyRelu', {
    family: 'piecewiseLinear',
    a: readOptions('leakyRelu', options, { slope: is.number.or(0.01) }).slope,
    b: 1,
  });
}

export function abs(): ActivationLayer {
  return layer('abs', { family: 'piecewiseLinear', a: -1, b: 1 });
}

/** a · min(x, 0) + b · max(x, 0). */
export function abRelu(options: { a: number; b: number }): ActivationLayer {
  return layer('abRelu', {
    family: 'piecewiseLinear',
    ...readOptions('abRelu', options, { a: is.number.needed(), b: is.number.needed() }),
  });
}

export function erf(options: Shaping = {}): ActivationLayer {
  return layer('erf', { family: 'erf', ...readOptions('erf', options, SHAPING) });
}

/** The erf that comes closest to the sigmoid, and is quicker. */
export function sigmoidLike(): ActivationLayer {
  return layer('sigmoidLike', { family: 'erf', a: 0.5, b: 1 / 2.4020563531719796, c: 0.5 });
}

export function tanh(options: Shaping = {}): ActivationLayer {
  return layer('tanh', { family: 'tanh', ...readOptions('tanh', options, SHAPING) });
}

export function sigmoid(): ActivationLayer {
  return layer('sigmoid', { family: 'tanh', a: 0.5, b: 0.5, c: 0.5 });
}

export function gelu(): ActivationLayer {
  return layer('gelu', { family: 'gelu' });
}

/** Its derivative counts as 0. */
export function sign(): ActivationLayer {
  return layer('sign', { family: 'sign' });
}

export function sin(options: Shaping = {}): ActivationLayer {
  return layer('sin', { family: 'sinusoid', ...readOptions('sin', options, SHAPING) });
}

export function cos(options: Shaping = {}): ActivationLayer {
  const { a, b, c } = readOptions('cos', options, SHAPING);
  return layer('cos', { family: 'sinusoid', a, b, c: c + Math.PI / 2 });
}

/** √2 sin(√(2γ) x + π/4), whose NNGP is exp(−γ (q + q′ − 2c)). γ defaults to 1. */
export function rbf(options: { gamma?: number } = {}): ActivationLayer {
  const { gamma } = readOptions('rbf', options, { gamma: is.positive.or(1) });
  return layer('rbf', { family: 'sinusoid', a: Math.SQRT2, b: Math.sqrt(2 * gamma), c: Math.PI / 4 });
}

export function exp(options: Omit<Shaping, 'c'> = {}): ActivationLayer {
  return layer('exp', { family: 'exponential', ...readOptions('exp', options, { a: SHAPING.a, b: SHAPING.b }) });
}

/**
 * Your own continuous function. A smooth one is nearly as fast as tanh. If it or a derivative jumps, list those points
 * in `kinks`: each entry then takes a quadrature of about a millisecond.
 */
export function activation(at: (x: number) => number, options: { kinks?: readonly number[] } = {}): ActivationLayer {
  if (typeof at !== 'function') throw new TypeError(`activation: expected a function, got ${describe(at)}.`);
  const { kinks } = readOptions('activation', options, { kinks: is.listOf(is.number).or([]) });
  const objection = objectionTo({ at, kinks });
  if (objection) throw new RangeError(`activation: ${objection}`);
  return layer(at.name || 'activation', { family: 'custom', at, kinks: [...kinks] });
}

const NAMED = { relu, leakyRelu, abs, erf, sigmoidLike, tanh, sigmoid, gelu, sign, sin, cos, rbf, exp };

/** The name of an activation with its defaults, a layer such as `leakyRelu({ slope: 0.2 })`, or a smooth function. */
export type ActivationInput = keyof typeof NAMED | ActivationLayer | ((x: number) => number);

export const isActivation = is.either(
  is.oneOf(Object.keys(NAMED) as (keyof typeof NAMED)[]),
  is.satisfying<Exclude<ActivationInput, string>>(
    'an activation layer or a function',
    (value) => typeof value === 'function' || (value as ActivationLayer)?.type === 'activation',
  ),
);

export function toActivationLayer(input: ActivationInput): ActivationLayer {
  const named =
    Object.values(NAMED).find((make) => (make as unknown) === input) ??
    (typeof input === 'string' ? NAMED[input] : undefined);
  return named ? named() : typeof input === 'function' ? activation(input) : (input as ActivationLayer);
}

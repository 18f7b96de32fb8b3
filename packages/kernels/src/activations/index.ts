import { is } from '@bochner/numerics';
import { type Activation, type ActivationDescription, type ActivationLayer, familyOf } from './activation.js';
import * as catalog from './catalog.js';

export type { ActivationDescription };

// The first two have no defaults.
const { abRelu, activation, rbfActivation, ...others } = catalog;
const NAMED = { ...others, rbf: rbfActivation };

/** The name of an activation with its defaults, a layer such as `leakyRelu({ slope: 0.2 })`, or a smooth function. */
export type ActivationInput = keyof typeof NAMED | ActivationLayer | ((x: number) => number);

export const isActivation = is.either(
  is.oneOf(Object.keys(NAMED) as (keyof typeof NAMED)[]),
  is.satisfying<Exclude<ActivationInput, string>>('an activation layer or a function', (value) =>
    typeof value === 'function' ? value !== abRelu : (value as ActivationLayer)?.type === 'activation',
  ),
);

export function toActivationLayer(input: ActivationInput): ActivationLayer {
  const named =
    typeof input === 'string' ? NAMED[input] : Object.values(NAMED).find((make) => (make as unknown) === input);
  return named ? named() : typeof input === 'function' ? activation(input) : (input as ActivationLayer);
}

export function activationOf(description: ActivationDescription): Activation {
  return familyOf(description)(description as never);
}

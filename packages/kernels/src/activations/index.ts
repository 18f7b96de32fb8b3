import type { Activation } from './activation.js';
import { custom } from './custom.js';
import { scaledErf } from './erf.js';
import { exponential, sinusoid } from './exponentials.js';
import { gelu } from './gelu.js';
import { piecewiseLinear } from './piecewise-linear.js';
import { sign } from './sign.js';
import { scaledTanh } from './tanh.js';

const FAMILIES = { piecewiseLinear, erf: scaledErf, gelu, sign, sinusoid, exponential, tanh: scaledTanh, custom };

type Families = typeof FAMILIES;

/** A family with its parameters. All but 'custom' are plain data. */
export type ActivationDescription = {
  [Family in keyof Families]: { family: Family } & (Parameters<Families[Family]> extends [infer Own] ? Own : unknown);
}[keyof Families];

export function activationOf(description: ActivationDescription): Activation {
  return (FAMILIES[description.family] as (parameters: unknown) => Activation)(description);
}

import { erf } from './erf.js';
import { relu } from './relu.js';

export const ACTIVATIONS = { erf, relu };

export type ActivationName = keyof typeof ACTIVATIONS;

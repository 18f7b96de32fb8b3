import { type Activation, closedForm, inverseRoot } from './activation.js';

/** Its derivative counts as 0. */
export function sign(): Activation {
  return {
    at: Math.sign,
    slopeAt: () => 0,
    expectations: (variances, scale) => closedForm('sign', [(2 * scale) / Math.PI], variances, inverseRoot),
  };
}

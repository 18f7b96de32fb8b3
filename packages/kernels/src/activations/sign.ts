import { type Activation, type ActivationLayer, defineFamily, closedForm, inverseRoot } from './activation.js';

function step(): Activation {
  return {
    at: Math.sign,
    slopeAt: () => 0,
    expectations: (variances, scale) => closedForm('sign', [(2 * scale) / Math.PI], variances, inverseRoot),
  };
}

const layer = defineFamily('sign', step);

/** −1 below zero and 1 above. Its derivative counts as 0, so the layers before it add nothing to the NTK. */
export function sign(): ActivationLayer {
  return layer('sign', {});
}

import type { ActivationLayer } from '../activations/activation.js';
import type { Tail } from '../engine/strip.js';
import type { Pass } from '../network/pass.js';
import { type LayerType, Misplaced, type Step } from './layer.js';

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

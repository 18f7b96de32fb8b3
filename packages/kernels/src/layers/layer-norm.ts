import { is, readOptions } from '@bochner/numerics';
import type { ActivationStep } from './activation.js';
import { defineLayer, Misplaced } from './layer.js';

export interface LayerNormLayer {
  type: 'layerNorm';
  epsilon: number;
}

/** Divides each position's channels by √(their variance + epsilon). epsilon defaults to 10⁻¹². */
export function layerNorm(options: { epsilon?: number } = {}): LayerNormLayer {
  return { type: 'layerNorm', ...readOptions('layerNorm', options, { epsilon: is.positive.or(1e-12) }) };
}

defineLayer(layerNorm, {
  output(_, input) {
    // Centring would change the kernel of values whose mean over the channels is not zero.
    if (!input.isGaussian)
      throw new Misplaced('needs normal inputs. Put it after dense() or conv(), and before the activation.');
    return input;
  },
  steps: ({ epsilon }, { newSlot }): ActivationStep[] => [
    { op: 'activation', slot: newSlot(), epsilon, scale: 1, shift: 0, trainable: 0 },
  ],
});

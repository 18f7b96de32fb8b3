import { is, readOptions } from '@bochner/numerics';
import type { Pass } from '../network/pass.js';
import { defineLayer, type Step } from './layer.js';

export interface DropoutLayer {
  type: 'dropout';
  keep: number;
}

/** Keeps each unit with the probability `keep`. It changes only the kernel of an input with itself, within one set. */
export function dropout(options: { keep: number }): DropoutLayer {
  return {
    type: 'dropout',
    ...readOptions('dropout', options, {
      keep: is.numberThat('a number above 0 and at most 1', (keep) => keep > 0 && keep <= 1).needed(),
    }),
  };
}

type DropoutStep = Step & { keep: number };

defineLayer(dropout, {
  output: (_, input) => ({ ...input, isGaussian: false }),
  steps: ({ keep }): DropoutStep[] => [{ op: 'dropout', keep }],
  runners: {
    dropout({ keep }: DropoutStep, { strip, isSelf }: Pass) {
      if (isSelf)
        for (const { data } of strip.blocks)
          for (let i = 0; i < strip.columns; i++) data[i * strip.diagonalStep] /= keep;
    },
  },
});

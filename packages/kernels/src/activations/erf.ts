import { erf as errorFunction } from '@bochner/numerics';
import type { Activation } from './activation.js';

export const erf: Activation = {
  apply(values, slopes) {
    for (let i = 0; i < values.length; i++) {
      slopes[i] = (2 / Math.sqrt(Math.PI)) * Math.exp(-values[i] * values[i]);
      values[i] = errorFunction(values[i]);
    }
  },
  formula: 'erf',
  parameters: (scale) => [(2 * scale) / Math.PI, 1 / 2, 0],
  terms: (q) => [1 / Math.sqrt(0.5 + q)],
};

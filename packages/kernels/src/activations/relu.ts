import type { Activation } from './activation.js';

export const relu: Activation = {
  apply(values, slopes) {
    for (let i = 0; i < values.length; i++) values[i] *= slopes[i] = Number(values[i] > 0);
  },
  formula: 'relu',
  parameters: (scale) => [scale / (2 * Math.PI), scale / 4],
  terms: (q) => [q > 0 ? 1 / Math.sqrt(q) : 0, Math.sqrt(q)],
};

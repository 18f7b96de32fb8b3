import type { Loss } from './loss.js';
import { summed } from './summed.js';

/** log(1 + eᶻ) − y z, on logits z. */
export const logistic: Loss = {
  title: 'Logistic loss',
  isSmooth: true,
  curvature: () => 1 / 4,
  objection: ({ data }) =>
    data.some((y) => y < 0 || y > 1) ? 'needs targets from 0 to 1. Write the label −1 as 0' : undefined,
  evaluate: summed(
    (z, y) => Math.max(z, 0) - y * z + Math.log1p(Math.exp(-Math.abs(z))),
    (z, y) => 1 / (1 + Math.exp(-z)) - y,
  ),
};

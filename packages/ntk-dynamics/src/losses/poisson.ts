import { extent } from '@bochner/numerics';
import type { Loss } from './loss.js';
import { summed } from './summed.js';

/** eᶻ − y z on log rates z, less its minimum: half the deviance. */
export const poisson: Loss = {
  title: 'Poisson loss',
  isSmooth: true,
  // At the minimum, where eᶻ = y, or at z = 0.
  curvature: ({ data }) => Math.max(1, extent(data)[1]),
  objection: ({ data }) => (data.some((y) => y < 0) ? 'needs counts of at least 0' : undefined),
  evaluate: summed(
    (z, y) => Math.exp(z) - y - (y > 0 ? y * (z - Math.log(y)) : 0),
    (z, y) => Math.exp(z) - y,
  ),
};

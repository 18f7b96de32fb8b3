// Losses that are a sum over single outputs.
import { extent, is, readOptions } from '@bochner/numerics';
import type { Loss } from './loss.js';

type Formula = (output: number, target: number) => number;

function summed(value: Formula, slope: Formula): Loss['evaluate'] {
  return (z, { data: y, rows, columns }, gradient) => {
    let total = 0;
    for (let i = 0; i < rows * columns; i++) {
      total += value(z[i], y[i]);
      if (gradient) gradient[i] = slope(z[i], y[i]);
    }
    return total;
  };
}

/** log(1 + eᶻ) − y z, on logits z. */
export const logistic: Loss = {
  title: 'Logistic loss',
  curvature: () => 1 / 4,
  objection: ({ data }) =>
    data.some((y) => y < 0 || y > 1) ? 'needs targets from 0 to 1. Write the label −1 as 0' : undefined,
  evaluate: summed(
    (z, y) => Math.max(z, 0) - y * z + Math.log1p(Math.exp(-Math.abs(z))),
    (z, y) => 1 / (1 + Math.exp(-z)) - y,
  ),
};

/** eᶻ − y z on log rates z, less its minimum: half the deviance. */
export const poisson: Loss = {
  title: 'Poisson loss',
  // At the minimum, where eᶻ = y, or at z = 0.
  curvature: ({ data }) => Math.max(1, extent(data)[1]),
  objection: ({ data }) => (data.some((y) => y < 0) ? 'needs counts of at least 0' : undefined),
  evaluate: summed(
    (z, y) => Math.exp(z) - y - (y > 0 ? y * (z - Math.log(y)) : 0),
    (z, y) => Math.exp(z) - y,
  ),
};

/** ½ (z − y)² up to the distance `delta`, which defaults to 1, and linear beyond. */
export function huber(options: { delta?: number } = {}): Loss {
  const { delta } = readOptions('huber', options, { delta: is.positive.or(1) });
  const slope: Formula = (z, y) => Math.max(-delta, Math.min(delta, z - y));
  return {
    title: 'Huber loss',
    curvature: () => 1,
    evaluate: summed((z, y) => slope(z, y) * (z - y - slope(z, y) / 2), slope),
  };
}

import { is, readOptions } from '@bochner/numerics';
import type { Loss } from './loss.js';
import { type Formula, summed } from './summed.js';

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

export const defaultHuber = huber();

import { is, readOptions } from '@bochner/numerics';
import type { Loss } from './loss.js';

/** ½ (z − y)² up to the distance `delta`, which defaults to 1, and linear beyond. */
export function huber(options: { delta?: number } = {}): Loss {
  const { delta } = readOptions('huber', options, { delta: is.positive.or(1) });
  return {
    title: 'Huber loss',
    curvature: () => 1,
    evaluate(z, { data: y, rows, columns }, gradient) {
      let total = 0;
      for (let i = 0; i < rows * columns; i++) {
        const error = z[i] - y[i];
        const slope = error > delta ? delta : error < -delta ? -delta : error;
        total += slope * (error - slope / 2);
        if (gradient) gradient[i] = slope;
      }
      return total;
    },
  };
}

export const defaultHuber = huber();

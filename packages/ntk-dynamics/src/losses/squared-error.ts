import type { Loss } from './loss.js';

/** ½ Σ (z − y)². */
export const squaredError: Loss = {
  title: 'Squared error',
  curvature: () => 1,

  evaluate(z, { data: y, rows, columns }, gradient) {
    let total = 0;
    for (let i = 0; i < rows * columns; i++) {
      const residual = z[i] - y[i];
      total += residual * residual;
      if (gradient) gradient[i] = residual;
    }
    return total / 2;
  },
};

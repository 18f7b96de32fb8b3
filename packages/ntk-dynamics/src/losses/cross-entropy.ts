import { rowOf, sum } from '@bochner/numerics';
import type { Loss } from './loss.js';

/** −Σ y log softmax z, on logits z. */
export const crossEntropy: Loss = {
  title: 'Cross-entropy',

  objection(targets) {
    if (targets.columns < 2) return 'needs one column for each of at least two classes';
    for (let row = 0; row < targets.rows; row++) {
      const y = rowOf(targets, row);
      if (y.some((value) => value < 0) || Math.abs(sum(y) - 1) > 1e-6)
        return `needs one-hot rows or probabilities, and row ${row} is neither`;
    }
    return undefined;
  },

  evaluate(z, { data: y, rows, columns }, gradient) {
    let total = 0;
    for (let start = 0, end = columns; start < rows * columns; start = end, end += columns) {
      let top = start;
      for (let i = start + 1; i < end; i++) if (z[i] > z[top]) top = i;
      // Keeping the largest term apart keeps the digits of a loss near zero.
      let others = 0;
      for (let i = start; i < end; i++) {
        const weight = i === top ? 0 : Math.exp(z[i] - z[top]);
        others += weight;
        total += y[i] * (z[top] - z[i]);
        if (gradient) gradient[i] = weight;
      }
      total += Math.log1p(others);
      if (!gradient) continue;
      for (let i = start; i < end; i++) gradient[i] = gradient[i] / (1 + others) - y[i];
      gradient[top] += 1 / (1 + others);
    }
    return total;
  },
};

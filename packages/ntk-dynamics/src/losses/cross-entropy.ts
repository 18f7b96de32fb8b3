import { exponentiate, rowOf, sum } from '@bochner/numerics';
import type { Loss } from './loss.js';

let scratch = new Float64Array(0);

/** −Σ y log softmax z, on logits z. */
export const crossEntropy: Loss = {
  title: 'Cross-entropy',
  curvature: () => 1 / 2,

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
    const size = rows * columns;
    if (!gradient && scratch.length !== size) scratch = new Float64Array(size);
    const weights = gradient ?? scratch;
    let total = 0;
    for (let start = 0, end = columns; start < size; start = end, end += columns) {
      let top = z[start];
      for (let i = start + 1; i < end; i++) if (z[i] > top) top = z[i];
      for (let i = start; i < end; i++) total -= y[i] * (weights[i] = z[i] - top);
    }
    exponentiate(weights.subarray(0, size));
    // One logarithm serves many examples. Keeping the product's excess over 1 keeps the digits of a loss near zero.
    let excess = 0;
    for (let start = 0, end = columns; start < size; start = end, end += columns) {
      let [others, tops] = [0, -1];
      for (let i = start; i < end; i++) {
        const isTop = weights[i] | 0;
        others += weights[i] - isTop;
        tops += isTop;
      }
      others += tops;
      excess += others * (1 + excess);
      if (excess > 1e200) [total, excess] = [total + Math.log1p(excess), 0];
      if (gradient) for (let i = start; i < end; i++) gradient[i] = gradient[i] / (1 + others) - y[i];
    }
    return total + Math.log1p(excess);
  },
};

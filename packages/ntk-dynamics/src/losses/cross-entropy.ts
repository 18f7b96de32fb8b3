import { SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/cross-entropy.js';
import type { Loss } from './loss.js';

const CHUNK = 16384;

const simd = new SimdModule<{ crossEntropy(logits: number, targets: number, rows: number, columns: number): number }>(
  binaries,
);

/** −Σ y log softmax z, on logits z. */
export const crossEntropy: Loss = {
  title: 'Cross-entropy',
  isSmooth: true,
  curvature: () => 1 / 2,

  objection(targets) {
    if (targets.columns < 2) return 'needs one column for each of at least two classes';
    const { data, rows, columns, stride } = targets;
    for (let row = 0; row < rows; row++) {
      let total = 0;
      for (let i = row * stride; i < row * stride + columns; i++) total += data[i] < 0 ? Infinity : data[i];
      if (Math.abs(total - 1) > 1e-6) return `needs one-hot rows or probabilities, and row ${row} is neither`;
    }
    return undefined;
  },

  evaluate(z, { data: y, rows, columns }, gradient) {
    const together = Math.ceil(CHUNK / columns);
    const [logits, targets] = simd.scratch(together * columns, together * columns);
    let total = 0;
    for (let row = 0; row < rows; row += together) {
      const count = Math.min(together, rows - row);
      const [start, end] = [row * columns, (row + count) * columns];
      logits.set(z.subarray(start, end));
      targets.set(y.subarray(start, end));
      total += simd.functions.crossEntropy(logits.byteOffset, targets.byteOffset, count, columns);
      gradient?.set(logits.subarray(0, end - start), start);
    }
    return total;
  },
};

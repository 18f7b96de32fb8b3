import { block, type Block, checkpoint, mirrorLower } from '@bochner/numerics';

// Summing in chunks keeps rounding small and the samples in cache.
const CHUNK = 4096;

/** Σ xₜ xₜ₋ₖ over t from `order` on, for k from 0 to `order`. */
function laggedSums(x: Float64Array, order: number): Float64Array {
  const sums = new Float64Array(order + 4);
  for (let start = order; start < x.length; start += CHUNK) {
    checkpoint();
    const end = Math.min(x.length, start + CHUNK);
    for (let lag = 0; lag <= order; lag += 4) {
      let s0 = 0,
        s1 = 0,
        s2 = 0,
        s3 = 0;
      let x1 = x[Math.max(0, start - lag - 1)],
        x2 = x[Math.max(0, start - lag - 2)],
        x3 = x[Math.max(0, start - lag - 3)];
      for (let t = start; t < end; t++) {
        const now = x[t];
        const x0 = x[t - lag];
        s0 += now * x0;
        s1 += now * x1;
        s2 += now * x2;
        s3 += now * x3;
        x3 = x2;
        x2 = x1;
        x1 = x0;
      }
      sums[lag] += s0;
      sums[lag + 1] += s1;
      sums[lag + 2] += s2;
      sums[lag + 3] += s3;
    }
  }
  return sums;
}

/** The regression of each sample on the `order` before it, in one or several stretches. */
export interface LagRegression {
  stretches: readonly Float64Array[];
  order: number;
  rows: number;
  /** [X y]ᵀ[X y], where the columns of X are lags 1 to `order`. */
  gram: Block;
}

/** Takes O(T · order): each diagonal of the Gram matrix changes only by the terms at the two ends. */
export function lagRegression(stretches: readonly Float64Array[], order: number): LagRegression {
  const size = order + 1;
  const gram = block(size, size);
  let rows = 0;
  for (const x of stretches) {
    if (x.length <= order) continue;
    rows += x.length - order;
    const sums = laggedSums(x, order);
    for (let distance = 0; distance <= order; distance++) {
      let total = sums[distance];
      gram.data[order * size + (distance === 0 ? order : distance - 1)] += total;
      for (let lag = 1; lag + distance <= order; lag++) {
        total += x[order - lag] * x[order - lag - distance] - x[x.length - lag] * x[x.length - lag - distance];
        gram.data[(lag + distance - 1) * size + lag - 1] += total;
      }
    }
  }
  mirrorLower(gram);
  return { stretches, order, rows, gram };
}

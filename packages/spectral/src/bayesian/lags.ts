import { block, type Block, dot, laggedProducts, mirrorLower } from '@bochner/numerics';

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
    const sums = laggedProducts(x, order);
    for (let distance = 0; distance <= order; distance++) {
      let total = sums[distance] - dot(x.subarray(distance, order), x);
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

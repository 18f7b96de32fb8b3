import { block, type Block, SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/filtered-gram.js';

export const MAX_AR_ORDER = 5;
export const MAX_FILTER_LENGTH = 64;
const LAGS = MAX_FILTER_LENGTH + MAX_AR_ORDER;

const simd = new SimdModule<{ filteredGram(...numbers: number[]): void }>(binaries);
let scratch: Float64Array[] | undefined;
// Thousands of filters are tried on one matrix.
let loaded: Block | undefined;

/** The Gram matrix of lags 1 to `order` of the filtered series, and then of that series itself. It is valid until the next call. */
export function filteredGram(gram: Block, filter: Float64Array, order: number): Block {
  const [byLag, taps, across, result] = (scratch ??= simd.scratch(LAGS ** 2, LAGS, LAGS + 12, (MAX_AR_ORDER + 1) ** 2));
  if (loaded !== gram) {
    const count = Math.min(LAGS, gram.rows);
    // Lag 0 is stored last.
    const placeOf = (lag: number): number => (lag || gram.rows) - 1;
    for (let i = 0; i < count; i++)
      for (let j = 0; j < count; j++) byLag[i * LAGS + j] = gram.data[placeOf(i) * gram.stride + placeOf(j)];
    loaded = gram;
  }
  taps.set(filter);
  simd.functions.filteredGram(
    byLag.byteOffset,
    LAGS,
    taps.byteOffset,
    filter.length,
    order,
    across.byteOffset,
    result.byteOffset,
  );
  return block(order + 1, order + 1, result);
}

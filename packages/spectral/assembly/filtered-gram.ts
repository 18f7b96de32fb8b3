import { combineLeading } from '../../numerics/assembly/shared/combine-rows';

const ROW = memory.data(96, 16);

/**
 * From the Gram matrix of lags 0, 1, … in rows of `stride`, that of lags 1 to `order` and then 0 of the filtered
 * series. `across` is room for one row, and `order` is below 12.
 */
export function filteredGram(gram: usize, stride: usize, filter: usize, length: usize, order: usize, across: usize, result: usize): void {
  const size = order + 1;
  for (let lag: usize = 0; lag < size; lag++, gram += stride << 3) {
    combineLeading(gram, length, stride, length + order, filter, across);
    combineLeading(across, length, 1, size, filter, ROW);
    for (let other: usize = 0; other < size; other++)
      store<f64>(result + (((lag ? lag - 1 : order) * size + (other ? other - 1 : order)) << 3), load<f64>(ROW + (other << 3)));
  }
}

import { multiplyAdd } from '../../numerics/assembly/shared/arithmetic';

/**
 * From the Gram matrix of lags 0, 1, … in rows of `stride` bytes, that of lags 1 to `order` and then 0 of the filtered
 * series. `across` is room for one row.
 */
export function filteredGram(gram: usize, stride: usize, filter: usize, length: usize, order: usize, across: usize, result: usize): void {
  const end = filter + (length << 3), size = order + 1;
  for (let lag: usize = 0; lag < size; lag++, gram += stride) {
    for (let at: usize = 0; at < (length + order) << 3; at += 64) {
      let a = f64x2.splat(0), b = a, c = a, d = a;
      for (let tap = filter, row = gram + at; tap < end; tap += 8, row += stride) {
        const weight = v128.load64_splat(tap);
        a = multiplyAdd(weight, v128.load(row), a);
        b = multiplyAdd(weight, v128.load(row, 16), b);
        c = multiplyAdd(weight, v128.load(row, 32), c);
        d = multiplyAdd(weight, v128.load(row, 48), d);
      }
      v128.store(across + at, a);
      v128.store(across + at, b, 16);
      v128.store(across + at, c, 32);
      v128.store(across + at, d, 48);
    }
    for (let other: usize = 0; other < size; other++) {
      let total = 0.0;
      for (let tap = filter, at = across + (other << 3); tap < end; tap += 8, at += 8) total += load<f64>(tap) * load<f64>(at);
      store<f64>(result + (((lag ? lag - 1 : order) * size + (other ? other - 1 : order)) << 3), total);
    }
  }
}

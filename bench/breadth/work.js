// The sizes and the makers of work that the cases share.
import { ndarray } from '@bochner/numerics';

export const LONG = [1009, 100_003, 1_000_003];
export const MEDIUM = [307, 10_007, 100_003];
// A matrix has ten times the entries at the large size.
export const SQUARE = [53, 1009, 3191];
export const CUBIC = [53, 701, 1511];

/** `pool` holds normal numbers, and `signal` an autoregression. */
export function makersOn({ pool, signal }) {
  const points = (count, ...shape) =>
    ndarray(
      pool.subarray(
        0,
        shape.reduce((total, size) => total * size, count),
      ),
      [count, ...shape],
    );
  const targets = (x, outputs) =>
    ndarray(
      Float64Array.from(
        { length: x.shape[0] * outputs },
        (_, at) => Math.sin(2 * x.get(Math.floor(at / outputs), 0)) + 0.1 * pool.at(-1 - at),
      ),
      [x.shape[0], outputs],
    );
  const onSeries = (sizes, work) => ({
    sizes,
    prepare: (n) => work.bind(null, signal.subarray(0, n), pool.subarray(0, n)),
  });
  const onPoints = (sizes, shape, work, outputs = 1) => ({
    sizes,
    prepare(n) {
      const x = points(n, ...shape);
      return work.bind(null, x, targets(x, outputs));
    },
  });
  const after = (sizes, make, work) => ({ sizes, prepare: (n) => work.bind(null, make(n)) });
  return { pool, signal, points, onSeries, onPoints, after };
}

import { extent } from '../arrays/vectors.js';

const SMALL_BUCKET = 24;

/** The indices that sort finite `values`. Buckets do most of the work, since a comparator is several times slower. */
export function argsort(values: Float64Array): Int32Array {
  const { length } = values;
  const [low, high] = extent(values);
  const scale = high > low ? (length - 1) / (high - low) : 0;
  const ends = new Int32Array(length + 1);
  for (let i = 0; i < length; i++) ends[(((values[i] - low) * scale) | 0) + 1]++;
  for (let bucket = 1; bucket <= length; bucket++) ends[bucket] += ends[bucket - 1];
  const order = new Int32Array(length);
  for (let i = 0; i < length; i++) order[ends[((values[i] - low) * scale) | 0]++] = i;
  for (let bucket = 0, start = 0; bucket < length; start = ends[bucket++]) {
    if (ends[bucket] - start > SMALL_BUCKET) order.subarray(start, ends[bucket]).sort((a, b) => values[a] - values[b]);
  }
  for (let i = 1; i < length; i++) {
    const index = order[i];
    let place = i;
    for (; place > 0 && values[order[place - 1]] > values[index]; place--) order[place] = order[place - 1];
    order[place] = index;
  }
  return order;
}

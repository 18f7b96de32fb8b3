import fc from 'fast-check';
import { expect } from 'vitest';

fc.configureGlobal({ seed: 1, numRuns: 40 });

function flat(value) {
  if (typeof value === 'number') return [value];
  return value.shape ? Array.from(value.data) : Array.from(value).flatMap(flat);
}

expect.extend({
  /** The largest error is at most `tolerance` times the largest expected magnitude. */
  toAgreeWith(actual, expected, tolerance = 1e-8) {
    const [got, wanted] = [flat(actual), flat(expected)];
    const scale = wanted.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) || 1;
    const error = wanted.reduce((largest, value, index) => Math.max(largest, Math.abs(value - got[index])), 0) / scale;
    return {
      pass: got.length === wanted.length && error <= tolerance,
      message: () =>
        `relative error ${error} against a tolerance of ${tolerance}\ngot ${got.length}: ${got.slice(0, 6)}\nexpected ${wanted.length}: ${wanted.slice(0, 6)}`,
    };
  },
});

import { periodogram } from 'bochner';
import { expect, test } from 'vitest';

test('the last bin of a periodogram is doubled at odd length only', () => {
  expect(periodogram([1, 2, 1, -1, 1.5], { detrend: 'none' }).power.subarray(1)).toAgreeWith(
    [2.8236068, 2.3763932],
    1e-7,
  );
  expect(periodogram([1, -1, 1, -1]).power).toAgreeWith([0, 0, 4]);
});

test('a periodogram refuses gaps and a short nfft', () => {
  expect(() => periodogram([1, NaN, 2])).toThrow('sample 1 is missing');
  expect(() => periodogram([1, 2, 3], { nfft: 2 })).toThrow('nfft must be at least');
});

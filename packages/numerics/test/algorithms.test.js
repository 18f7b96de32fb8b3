import { mean, quantiles, random, realFft, solveOde, tabulate } from '@bochner/numerics';
import fc from 'fast-check';
import { expect, test } from 'vitest';

test.each([1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 29, 90, 97, 128, 250, 360, 375, 1000])(
  'the FFT of length %i equals the sum that defines it',
  (length) => {
    const x = random(length).normals(length);
    const expected = Array.from({ length: (length >> 1) + 1 }, (_, k) =>
      [Math.cos, Math.sin].map((wave) =>
        x.reduce((total, value, t) => total + value * wave((-2 * Math.PI * ((k * t) % length)) / length), 0),
      ),
    );
    expect(realFft(x)).toAgreeWith(expected, 1e-13);
  },
);

test('quantiles equal those found by sorting', () => {
  const value = fc.oneof(fc.double({ noNaN: true, min: -1e300, max: 1e300 }), fc.integer({ min: -2, max: 2 }));
  fc.assert(
    fc.property(
      fc.array(value, { minLength: 1, maxLength: 600, size: 'max' }),
      fc.array(fc.double({ min: 0, max: 1, noNaN: true }), { minLength: 1 }),
      (values, probabilities) => {
        const sorted = Float64Array.from(values).sort();
        const expected = probabilities.map((probability) => {
          const position = probability * (sorted.length - 1);
          return (
            sorted[Math.floor(position)] + (position % 1) * (sorted[Math.ceil(position)] - sorted[Math.floor(position)])
          );
        });
        expect(quantiles(Float64Array.from(values), probabilities)).toAgreeWith(expected, 1e-15);
      },
    ),
    { numRuns: 200 },
  );
  expect(quantiles(Float64Array.of(3, 3, 3), [0.5])).toEqual([3]);
  expect(quantiles(Float64Array.of(Infinity, 1, 2), [0.5])).toEqual([2]);
});

test('random numbers repeat with their seed and have the right moments', () => {
  expect(random(5).normals(4)).toEqual(random(5).normals(4));
  expect(random(5, 1).uniform()).not.toBe(random(5).uniform());
  const [source, count] = [random(), 100_000];
  const normals = source.normals(count);
  expect(Math.abs(mean(normals))).toBeLessThan(4 / Math.sqrt(count));
  expect(Math.abs(mean(normals.map((value) => value ** 2)) - 1)).toBeLessThan(4 * Math.sqrt(2 / count));
  expect(Math.abs(mean(tabulate(count, () => source.gamma(2.5))) - 2.5)).toBeLessThan(4 * Math.sqrt(2.5 / count));
  expect(Math.abs(mean(tabulate(2000, (seed) => random(seed).uniform())) - 0.5)).toBeLessThan(4 / Math.sqrt(12 * 2000));
});

function solve(derivative, initial, times) {
  return solveOde(derivative, Float64Array.from(initial), { times }).data;
}

test('the ODE solver follows an oscillator between its own steps', () => {
  const times = Array.from({ length: 300 }, (_, index) => index / 15);
  expect(solve((_, [x, v], slope) => slope.set([v, -x]), [1, 0], times)).toAgreeWith(
    times.map((t) => [Math.cos(t), -Math.sin(t)]),
    1e-7,
  );
  expect(solve((t, _, slope) => slope.set([3 * t * t]), [0], [2])).toAgreeWith([8], 1e-12);
});

test('a solution that blows up is an error', () => {
  expect(() => solve((_, [y], slope) => slope.set([y * y]), [1], [2])).toThrow(
    'blows up or is too stiff at time 1.000',
  );
});

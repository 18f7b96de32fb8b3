import { laggedProducts, mean, phasor, quantiles, random, realFft, solveOde, tabulate } from '@bochner/numerics';
import fc from 'fast-check';
import { expect, test } from 'vitest';

test.each([1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 29, 48, 64, 90, 97, 128, 250, 360, 375, 1000])(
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

test('many normal numbers at once are those that come one by one, wherever the stream stands', () => {
  const [together, singly] = [random(3), random(3)];
  for (const count of [0, 1, 1, 2, 5, 4096, 2049, 1, 7001]) {
    expect(together.normals(count)).toAgreeWith(
      tabulate(count, () => singly.normal()),
      1e-15,
    );
    expect(together.uniform()).toBe(singly.uniform());
  }
});

test('every permutation is as likely as any other', () => {
  const [source, counts] = [random(), new Map()];
  for (let draw = 0; draw < 24_000; draw++) {
    const key = source.permutation(4).join('');
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  expect([...counts.keys()].map((key) => [...key].sort().join(''))).toEqual(Array(24).fill('0123'));
  expect([...counts.values()]).toAgreeWith(Array(24).fill(1000), 4 / Math.sqrt(1000));
});

test('a phasor is the cosine and the sine, after any number of turns', () => {
  const [source, pair] = [random(), new Float64Array(2)];
  for (let draw = 0; draw < 2000; draw++) {
    const part = Math.round((source.uniform() - 0.5) * 2 ** 24) / 2 ** 24;
    phasor(part + (draw % 3 ? 0 : -draw * 1e5), pair, 0);
    expect(pair).toAgreeWith([Math.cos(2 * Math.PI * part), Math.sin(2 * Math.PI * part)], 1e-15);
  }
});

test.each([
  [1, 3],
  [7, 7],
  [2049, 9],
  [4103, 41],
  [701, 700],
  [350, 900],
])('the lagged products of %i values to lag %i equal their sums', (length, lags) => {
  const x = random(length).normals(length);
  const expected = tabulate(lags + 1, (lag) =>
    x.subarray(lag).reduce((total, value, t) => total + (value - 3) * (x[t] - 3), 0),
  );
  expect(laggedProducts(x, lags, 3)).toAgreeWith(expected, 1e-13);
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

test('many uniform numbers, and a permutation, take the stream as single ones do', () => {
  const [together, singly] = [random(4), random(4)];
  for (const count of [0, 1, 2048, 5003]) {
    expect([...together.uniforms(count)]).toEqual(Array.from({ length: count }, () => singly.uniform()));
    const order = [];
    for (let i = 0; i < count; i++) {
      const place = Math.floor(singly.uniform() * (i + 1));
      order[i] = order[place];
      order[place] = i;
    }
    expect([...together.permutation(count)]).toEqual(order);
  }
});

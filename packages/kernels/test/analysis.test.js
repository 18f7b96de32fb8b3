import * as b from 'bochner';
import { expect, test } from 'vitest';

test('classical kernels have their textbook values', () => {
  const at = (kernel) => kernel.gram([0.5], [2]).data[0];
  expect(at(b.periodic({ period: 4, lengthScale: 0.7 }))).toAgreeWith(
    Math.exp((-2 * Math.sin((Math.PI * 1.5) / 4) ** 2) / 0.49),
  );
  expect(at(b.rationalQuadratic({ alpha: 3, lengthScale: 2 }))).toAgreeWith((1 + 2.25 / 24) ** -3);
  expect(at(b.polynomial({ degree: 3, variance: 2, offset: 0.5 }).plus(b.brownian().times(4)))).toAgreeWith(
    2.5 ** 3 + 2,
  );
  const s = Math.sqrt(7) * 1.5;
  expect(at(b.matern({ nu: 3.5 }))).toAgreeWith((1 + s + (2 * s * s) / 5 + s ** 3 / 15) * Math.exp(-s), 1e-11);
  expect(at(b.matern({ nu: 1e6 }))).toAgreeWith(Math.exp(-1.125), 1e-5);
});

test('the spectral density of the exponential kernel is that of an AR(1)', () => {
  const rho = Math.exp(-1 / 20);
  const { power, frequency } = b
    .exponential({ lengthScale: 5 })
    .spectralDensity({ fs: 4, points: 100, noiseVariance: 0.5 });
  expect(frequency.at(-1)).toBe(2);
  expect(power).toAgreeWith(
    b
      .arma({ ar: [rho], variance: 1 - rho ** 2, fs: 4 })
      .psd({ points: 100 })
      .power.map((value) => value + 0.25),
    1e-10,
  );
  expect(() => b.periodic().spectralDensity()).toThrow('lines and no density');
  expect(() => b.linear().spectralDensity()).toThrow('not stationary');
});

test('eigenvalues and alignment', () => {
  expect(
    b.eigenvalues([
      [2, 1],
      [1, 2],
    ]).values,
  ).toAgreeWith([3, 1]);
  const y = [1, 1, -1, -1];
  expect(b.alignment(b.linear({ offset: 5 }).gram(y), y)).toAgreeWith(1);
  expect(b.alignment(b.linear().gram([1, -1, 1, -1]), y)).toBeCloseTo(0, 12);
  expect(b.alignment(b.squaredExponential().gram([0, 50, 100, 150]), y)).toAgreeWith(1 / Math.sqrt(3));
});

test('ReLU turns chaotic at a weight variance of 2, and tanh with a bias variance of 0.05 at 1.76', () => {
  expect(b.phaseDiagram({ activation: 'relu' }).critical).toAgreeWith(Array(81).fill(2), 1e-9);
  const { critical, biasVariance } = b.phaseDiagram();
  expect(biasVariance[4]).toBeCloseTo(0.05);
  expect(critical[4]).toBeCloseTo(1.76, 2);
});

test('inputs merge in the ordered phase and stay apart in the chaotic one', () => {
  const [ordered, chaotic] = [1, 3].map((weightStd) => b.propagate({ weightStd, biasStd: 0.3, depth: 100 }));
  expect(ordered.correlation.at(-1)).toBeCloseTo(1, 6);
  expect(chaotic.correlation.at(-1)).toBeLessThan(0.2);
  expect([ordered.chi < 1, chaotic.chi > 1]).toEqual([true, true]);
  expect(b.propagate({ activation: 'relu', weightStd: 2, depth: 5 }).variance).toAgreeWith([1, 2, 4, 8, 16, 32]);
});

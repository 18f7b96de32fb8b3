import * as b from 'bochner';
import { expect, test } from 'vitest';
import { integratePair } from '../dist/activations/quadrature.js';

const clamp = (x, low, high) => Math.min(high, Math.max(low, x));
const FUNCTIONS = {
  elu: [(x) => (x > 0 ? x : Math.expm1(x)), (x) => (x > 0 ? 1 : Math.exp(x)), [0]],
  selu: [(x) => (x > 0 ? x : 1.67 * Math.expm1(x)), (x) => (x > 0 ? 1 : 1.67 * Math.exp(x)), [0]],
  softsign: [(x) => x / (1 + Math.abs(x)), (x) => (1 + Math.abs(x)) ** -2, [0]],
  hardTanh: [(x) => clamp(x, -1, 1), (x) => Number(Math.abs(x) < 1), [-1, 1]],
  relu6: [(x) => clamp(x, 0, 6), (x) => Number(x > 0 && x < 6), [0, 6]],
  hardSwish: [(x) => x * clamp(x / 6 + 0.5, 0, 1), (x) => (Math.abs(x) < 3 ? x / 3 + 0.5 : Number(x > 0)), [-3, 3]],
};
// Equal, nearly equal, parallel, opposite and unrelated inputs.
const POINTS = [
  [1, 1],
  [1, 1.001],
  [1.2, 0.7],
  [0.5, 0.5],
  [-1.3, -1.3],
  [-1, 0.4],
];
const covariance = (u, v) => (u[0] * v[0] + u[1] * v[1]) / 2;

test.each(Object.entries(FUNCTIONS))('%s agrees with a quadrature', (_, [at, slopeAt, kinks]) => {
  for (const variance of [1e-6, 1.5, 5, 30]) {
    const net = b.serial(b.dense({ weightStd: Math.sqrt(variance) }), b.activation(at, { kinks }), b.dense());
    const expected = POINTS.flatMap((u) =>
      POINTS.map((v) => {
        const [p, q, c] = [covariance(u, u), covariance(v, v), covariance(u, v)].map((own) => variance * own);
        const [value, slope] = integratePair({ at, slopeAt, kinks }, p, q, c);
        return [value, value + c * slope];
      }),
    );
    const { nngp, ntk } = net.kernels(POINTS);
    expect(Array.from(nngp.data, (value, at) => [value, ntk.data[at]])).toAgreeWith(expected, 1e-7);
  }
});

test.each([1e-60, 1, 1e40])('a ReLU of your own, on many inputs of size %d, is the closed form', (size) => {
  const x = b.ndarray(
    b
      .random(1)
      .normals(300)
      .map((value) => size * value),
    [150, 2],
  );
  const [own, closed] = [b.activation((u) => Math.max(0, u), { kinks: [0] }), b.relu()].map((activation) =>
    b
      .mlp({ activation, hiddenLayers: 2 })
      .ntk.gram(x)
      .data.map((value) => value / size ** 2),
  );
  expect(own).toAgreeWith(closed, 1e-7);
});

test('a kink with an infinite second derivative is integrated instead', () => {
  const power = b.activation((u) => Math.abs(u) ** 1.5, { kinks: [0] });
  expect(b.mlp({ activation: power }).nngp.diagonal([1])).toAgreeWith([2 * Math.sqrt(2 / Math.PI)], 1e-6);
});

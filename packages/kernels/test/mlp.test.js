import { mlp, ndarray, random } from 'bochner';
import { expect, test } from 'vitest';
import { normalMatrix } from '../../../test/support/matrices.js';

test('one ReLU layer on the identity', () => {
  const { nngp, ntk } = mlp().kernels([
    [1, 0],
    [0, 1],
  ]);
  const across = 1 / (4 * Math.PI);
  expect(nngp).toAgreeWith([0.25, across, across, 0.25], 1e-14);
  expect(ntk).toAgreeWith([0.5, across, across, 0.5], 1e-14);
});

test('erf at unit variance, and at a variance so small that it is linear', () => {
  const net = mlp({ activation: 'erf' });
  const { nngp, ntk } = net.kernels([1]);
  expect([nngp, ntk]).toAgreeWith([0.4645590544, 0.4645590544 + 0.5694100347], 1e-10);
  expect(net.nngp.gram([1e-10], [3e-10])).toAgreeWith((4 / Math.PI) * 3e-20, 1e-13);
});

test('a matrix of many blocks, on threads, equals its entries computed alone', () => {
  const net = mlp({ hiddenLayers: 3, biasStd: 0.1 });
  const x = normalMatrix(random(3), 1301, 17);
  const picked = [0, 1, 327, 328, 700, 1299, 1300];
  const alone = picked.map((i) => picked.map((j) => net.ntk.gram([x[i]], [x[j]])));
  for (const whole of [net.ntk.gram(x), net.ntk.gram(x, x)])
    expect(picked.map((i) => picked.map((j) => whole.get(i, j)))).toAgreeWith(alone, 1e-12);
});

test('bad input is refused before any work', () => {
  expect(() => mlp().kernels(ndarray(new Float64Array(1e6)))).toThrow(/needs 16000\.0 GB.*fewer inputs/);
  expect(() => mlp().kernels([[1, 2]], [[1, 2, 3]])).toThrow('shape [2], but those in z have [3]');
  expect(() => mlp({ hiddenLayers: 2000, weightStd: 3 }).kernels([1])).toThrow('overflows');
  expect(() => mlp({ activation: 'rleu' })).toThrow('activation must be one of');
});

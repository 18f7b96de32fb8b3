import { expect, test } from 'vitest';
import { load } from './cases.js';
import { networkOf } from './networks.js';

const { inputs, cases } = load('infinite-kernels');

for (const { id, input, layers, expected } of cases.filter(({ layers }) => networkOf(layers))) {
  test(id, () => {
    const { x1, x2 } = inputs[input];
    const net = networkOf(layers);
    const [within, across] = [net.kernels(x1), net.kernels(x1, x2)];
    expect(within.nngp).toAgreeWith(expected.nngp11, 1e-7);
    expect(within.ntk).toAgreeWith(expected.ntk11, 1e-7);
    expect(across.nngp).toAgreeWith(expected.nngp12, 1e-7);
    expect(across.ntk).toAgreeWith(expected.ntk12, 1e-7);
  });
}

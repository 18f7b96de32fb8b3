import { graphs } from 'bochner';
import { expect, test } from 'vitest';
import { load } from './cases.js';
import { networkOf } from './networks.js';

const { inputs, cases } = load('infinite-kernels');

for (const { id, input, layers, expected } of cases) {
  test(id, () => {
    const [x1, x2] = [1, 2].map((set) => {
      const { [`x${set}`]: x, [`pattern${set}`]: edges } = inputs[input];
      return edges ? graphs(x, edges) : x;
    });
    const tolerance = id === 'sign-degenerate-nobias' ? 1e-5 : 1e-7;
    const net = networkOf(layers);
    const [within, across] = [net.kernels(x1), net.kernels(x1, x2)];
    expect(within.nngp).toAgreeWith(expected.nngp11, tolerance);
    expect(within.ntk).toAgreeWith(expected.ntk11, tolerance);
    expect(across.nngp).toAgreeWith(expected.nngp12, tolerance);
    expect(across.ntk).toAgreeWith(expected.ntk12, tolerance);
  });
}

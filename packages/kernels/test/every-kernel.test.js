import * as b from 'bochner';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { transposed } from '../../../test/support/matrices.js';

const weights = { weightStd: 1.3, biasStd: 0.2 };
const NAMES = [
  'relu',
  'leakyRelu',
  'abs',
  'erf',
  'sigmoidLike',
  'tanh',
  'sigmoid',
  'gelu',
  'sign',
  'sin',
  'cos',
  'rbf',
];
const block = [b.conv({ ...weights, filter: [2, 3], padding: 'circular' }), b.tanh()];

const NETWORKS = {
  ...Object.fromEntries(
    NAMES.map((activation) => [activation, [b.mlp({ ...weights, hiddenLayers: 2, activation }), [3]]]),
  ),
  exp: [b.serial(b.dense({ weightStd: 0.3 }), b.exp(), b.dense()), [3]],
  custom: [b.mlp({ activation: (x) => x / (1 + Math.exp(-x)) }), [3]],
  residual: [b.serial(b.dense(), b.repeat(2, b.residual(b.layerNorm(), b.gelu(), b.dense(weights)))), [2]],
  pooled: [b.serial(block, b.avgPool(), block, b.globalAvgPool(), b.dense()), [5, 4, 2]],
  flattened: [b.serial(block, b.conv({ strides: [2, 2] }), b.relu(), b.flatten(), b.dense()), [3, 5, 1]],
  attention: [b.serial(b.dense(weights), b.relu(), b.selfAttention(), b.flatten(), b.dense()), [3, 2]],
  twoHeads: [
    b.serial(
      b.conv({ filter: [3] }),
      b.parallel([b.relu(), b.flatten(), b.dense()], [b.globalAvgPool(), b.erf(), b.dense()]),
    ),
    [5, 2],
  ],
};

const KERNELS = {
  ...Object.fromEntries(
    Object.entries(NETWORKS).flatMap(([name, [net, shape]]) => [
      [`${name} NNGP`, [net.nngp, shape]],
      [`${name} NTK`, [net.ntk, shape]],
    ]),
  ),
  squaredExponential: [b.squaredExponential({ lengthScale: [1, 2, 3, 4, 5, 6] }), [6]],
  exponential: [b.exponential({ variance: 3 }), [9]],
  matern: [b.matern({ nu: 0.3 }), [2]],
  rationalQuadratic: [b.rationalQuadratic({ alpha: 0.4 }), [2]],
  periodic: [b.periodic({ period: 1.7 }), [3]],
  brownian: [b.brownian(), [1]],
  linear: [b.linear(), [3]],
  polynomial: [b.polynomial({ degree: 3 }), [3]],
  arcCosine: [b.arcCosine({ order: 2, depth: 2 }), [3]],
  customKernel: [b.customKernel((p, q) => Math.cos(p[0] - q[0])), [2]],
  combination: [b.matern().times(b.mlp().ntk).plus(b.linear().times(2)), [3]],
};

test.each(Object.entries(KERNELS))(
  '%s is symmetric and positive semi-definite, and agrees with its diagonal and with a copy',
  (_, [kernel, shape]) => {
    const size = shape.reduce((a, c) => a * c);
    fc.assert(
      fc.property(fc.integer({ min: 1, max: shape.length > 1 ? 7 : 75 }), fc.nat(), (count, seed) => {
        const x = b.ndarray(b.random(seed).normals(count * size), [count, ...shape]);
        const gram = kernel.gram(x);
        const rows = gram.toArray();
        expect(rows).toEqual(transposed(rows));
        expect(kernel.diagonal(x)).toAgreeWith(
          rows.map((row, index) => row[index]),
          1e-14,
        );
        expect(kernel.gram(x, x.toArray())).toAgreeWith(gram, 1e-7);
        const { values } = b.eigenvalues(gram);
        expect(values.at(-1)).toBeGreaterThanOrEqual(-1e-8 * values[0]);
      }),
      { numRuns: 6 },
    );
  },
);

test.each(['relu NTK', 'tanh NTK', 'pooled NTK', 'matern', 'combination'])(
  'a 7 × 5 matrix of %s in blocks of 3 equals the whole',
  (name) => {
    const [kernel, shape] = KERNELS[name];
    const [x, z] = [7, 5].map((count) =>
      b.ndarray(b.random(count).normals(shape.reduce((a, c) => a * c, count)), [count, ...shape]).toArray(),
    );
    const inBlocks = [0, 3, 6].flatMap((top) => {
      const [left, right] = [0, 3].map((first) =>
        kernel.gram(x.slice(top, top + 3), z.slice(first, first + 3)).toArray(),
      );
      return left.map((row, index) => [...row, ...right[index]]);
    });
    expect(kernel.gram(x, z)).toAgreeWith(inBlocks, 1e-9);
  },
);

test.each([1e-3, 0.7, 1e9])('the rational quadratic with alpha %d follows its formula at every scale', (alpha) => {
  const x = Array.from({ length: 61 }, (_, index) => 1.9 ** (index - 30));
  const expected = x.map((r) => Math.exp(-alpha * Math.log1p((r * r) / (2 * alpha))));
  expect(b.rationalQuadratic({ alpha }).gram([0], x).data).toAgreeWith(expected, 1e-14);
});

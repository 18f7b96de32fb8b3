import { activationOf, applyActivation } from '@bochner/kernels';
import * as b from 'bochner';
import { expect, test } from 'vitest';
import { normalMatrix } from '../../../test/support/matrices.js';

const x = normalMatrix(b.random(1), 5, 3);
const deep = (activation, weightStd = 1.4) => b.mlp({ activation, hiddenLayers: 2, weightStd, biasStd: 0.1 }).ntk;

test('tanh at unit variance', () => {
  const { nngp, ntk } = b.mlp({ activation: 'tanh' }).kernels([1]);
  expect([nngp, ntk]).toAgreeWith([0.3942944904, 0.3942944904 + 0.4644029024], 1e-9);
});

test('the sigmoid is half of tanh at half the input, plus a half', () => {
  const expected = b
    .serial(b.dense({ weightStd: 3.5 }), b.tanh(), b.dense({ weightStd: 0.5 }))
    .nngp.gram(x)
    .data.map((value) => value + 0.25);
  expect(b.serial(b.dense({ weightStd: 7 }), b.sigmoid(), b.dense()).nngp.gram(x)).toAgreeWith(expected, 1e-8);
});

test('tanh at a variance beyond its series approaches the sign', () => {
  const [sharp, limit] = [b.tanh(), b.sign()].map((activation) =>
    b.serial(b.dense({ weightStd: 1e4 }), activation, b.dense()).nngp.gram(x),
  );
  expect(sharp).toAgreeWith(limit, 1e-3);
});

test("a user's function gives the kernel of the same activation in closed form", () => {
  expect(deep((u) => Math.sin(u)).gram(x)).toAgreeWith(deep('sin').gram(x), 1e-9);
  expect(deep(b.activation((u) => Math.max(0.1 * u, u), { kinks: [0] })).gram(x)).toAgreeWith(
    deep(b.leakyRelu({ slope: 0.1 })).gram(x),
    1e-7,
  );
});

test("a user's function works on many inputs, where threads share the work", () => {
  const many = normalMatrix(b.random(2), 1500, 3);
  expect(deep((u) => Math.sin(u)).gram(many)).toAgreeWith(deep('sin').gram(many), 1e-9);
});

test('a function that cannot serve is refused', () => {
  expect(() => b.activation((u) => Math.max(0, u))).toThrow('{ kinks: [0] }');
  expect(() => b.activation((u) => Number(u > 1), { kinks: [1] })).toThrow('jumps at 1');
  expect(() => b.activation(Math.log)).toThrow('gives -Infinity at 0');
});

test.each([
  [() => b.serial(b.dense(), b.relu(), b.erf(), b.dense()), /layer 3 \(erf\).*Put dense\(\) or conv\(\) before it/],
  [
    () => b.serial(b.conv(), b.relu(), b.dense()),
    /layer 3 \(dense\) still has positions. Put flatten\(\) or globalAvgPool\(\)/,
  ],
  [() => b.serial(b.flatten(), b.conv(), b.flatten()), /layer 2 \(conv\) needs positions/],
  [() => b.serial(b.conv(), b.conv({ filter: [3] }), b.flatten()), /layer 2 \(conv\) works along 1 axis/],
  [() => b.serial(b.dense(), b.residual(b.relu())), /layer 2 \(sum\) adds branches that are not independent/],
  [() => b.serial(b.dense(), b.residual(b.relu(), b.relu(), b.dense())), /layer 2, branch 1, layer 2 \(relu\)/],
  [() => b.serial(b.dense({ width: 4 }), b.residual(b.dense({ width: 5 }))), /widths 5 and 4/],
  [() => b.mlp({ parameterization: 'standard' }), /layer 3 \(dense\).*Give the layer before a width/],
  [() => b.serial(b.flatten()), /no weights/],
  [() => b.serial(b.dense(), b.relu), /got a function. Call it/],
  [() => b.mlp().kernels([[[1], [2]]]), /still has positions/],
  [
    () => b.serial(b.conv({ padding: 'valid' }), b.flatten()).kernels([[[[1], [2]]]]),
    /window of 3 × 3, but its input is only 1 × 2/,
  ],
  [() => b.serial(b.aggregate(), b.flatten(), b.dense()).kernels([[[1], [2]]]), /Pass graphs\(features, adjacency\)/],
  [
    () => b.serial(b.conv(), b.globalAvgPool()).kernels(b.ndarray(new Float64Array(1e4), [1, 100, 100, 1])),
    /the limit is 8192 positions/,
  ],
])('nonsense %# is refused with its place and its fix', (build, message) => {
  expect(build).toThrow(message);
});

test('a description survives JSON, and flattening the input is only a change of shape', () => {
  const net = b.serial(b.flatten(), b.dense({ biasStd: 0.1 }), b.tanh(), b.residual(b.dense()));
  const revived = b.serial(JSON.parse(JSON.stringify(net.description)).layers.slice(1));
  expect(net.ntk.gram(b.ndarray(x, [5, 3, 1]))).toAgreeWith(revived.ntk.gram(x), 1e-14);
});

test.each([15, 400, 1e5])('tanh at the variance %d agrees with a quadrature of the same function', (variance) => {
  const points = [
    [1, 1],
    [1.2, 0.7],
    [-1, 0.1],
    [1, 1.001],
  ];
  const shaped = (value) => 0.7 * Math.tanh(-1.3 * value) + 0.2;
  const [mixed, integrated] = [b.tanh({ a: 0.7, b: -1.3, c: 0.2 }), b.activation(shaped, { kinks: [0] })].map((layer) =>
    b.serial(b.dense({ weightStd: Math.sqrt(variance) }), layer, b.dense()).kernels(points),
  );
  expect(mixed.nngp.data).toAgreeWith(integrated.nngp.data, 1e-7);
  expect(mixed.ntk.data).toAgreeWith(integrated.ntk.data, 1e-7);
});

test.each(['relu', 'leakyRelu', 'erf', 'tanh', 'sigmoid', 'gelu'])('%s in SIMD equals its formula', (name) => {
  const formula = activationOf(b[name]().activation);
  const inputs = b.linspace(-3, 3, 2501).map((value) => value ** 3);
  const [values, slopes] = [inputs.slice(), new Float64Array(inputs.length)];
  applyActivation(formula, values, slopes);
  expect(values).toAgreeWith(inputs.map(formula.at), 1e-12);
  expect(slopes).toAgreeWith(inputs.map(formula.slopeAt), 1e-10);
});

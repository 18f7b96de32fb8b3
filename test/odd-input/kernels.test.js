import * as b from 'bochner';
import { describe, expect, test } from 'vitest';
import { EXAMPLES, good, rows, SERIES, testOddInput } from '../support/odd-input.js';

const { conv, dense, flatten, gpRegression, matern, mlp, relu, serial } = b;
const net = mlp({ hiddenLayers: 2, biasStd: 0.1 });
const data = (x) => ({ x, y: good.slice(0, x?.length) });
const labeled = (x) => ({ x, labels: good.slice(0, x?.length).map((_, row) => row % 2) });
const gp = gpRegression(matern(), data(rows));
const each = (names, call) => Object.fromEntries(names.map((name) => [name, (x) => call(b[name](), x)]));
const scaled = (values, scale) => values.map((value) => (value.map ? scaled(value, scale) : scale * value));

const STATIONARY = ['squaredExponential', 'exponential', 'matern', 'rationalQuadratic'];
const ACTIVATIONS = 'relu leakyRelu abs erf sigmoidLike tanh sigmoid gelu sign sin cos rbfActivation exp'.split(' ');
const elu = b.activation((u) => (u > 0 ? u : Math.expm1(u)), { kinks: [0] });
const asSequences = (x) => x?.map((row) => row.map((value) => [value]));
const onSequences =
  (...layers) =>
  (x) =>
    serial(layers, dense()).kernels(asSequences(x));

describe('examples', () =>
  testOddInput(
    {
      ...each([...STATIONARY, 'periodic', 'linear', 'polynomial', 'arcCosine'], (kernel, x) => [
        kernel.gram(x),
        kernel.gram(rows, x),
        kernel.diagonal(x),
      ]),
      ...each(ACTIVATIONS, (activation, x) => mlp({ hiddenLayers: 2, activation, weightStd: 0.3 }).kernels(x)),
      'matern of any order': (x) => matern({ nu: 0.8 }).gram(x),
      'plus and times': (x) => matern().times(net.ntk).times(2).plus(b.linear()).gram(x),
      customKernel: (x) => b.customKernel((u, v) => Math.exp(-Math.abs(u[0] - v[0]))).gram(x),
      "a user's activation": (x) => mlp({ activation: Math.atan }).kernels(x),
      'an activation with a kink': (x) => mlp({ activation: elu }).kernels(x?.slice(0, 3)),
      'residual, layerNorm and dropout': (x) =>
        serial(dense(), b.residual(b.layerNorm(), relu(), b.dropout({ keep: 0.5 }), dense())).kernels(x),
      'conv and flatten': onSequences(conv({ filter: [3] }), relu(), flatten()),
      pooling: onSequences(dense(), relu(), b.avgPool({ window: [2] }), b.globalAvgPool()),
      selfAttention: onSequences(dense(), b.selfAttention(), flatten()),
      aggregate: (x) =>
        serial(b.aggregate(), flatten(), dense()).kernels(
          b.graphs(
            asSequences(x),
            x?.map((row) => [row, row]),
          ),
        ),
      gpRegression: (x) => gpRegression(matern(), data(x)).predict(x),
      'gpRegression, marginalised': (x) => gpRegression(net.nngp, data(x), { marginalize: true }).predict(x),
      'gpRegression, iterative': (x) =>
        gpRegression(net.ntk, data(x), { noiseVariance: 0.1, solver: 'iterative' }).predict(x),
      'gpRegression, as targets': (y) => gpRegression(matern(), { x: rows, y }).predict(rows),
      'what a process says of its data': (x) => {
        const own = gpRegression(matern(), data(x));
        return [own.leaveOneOut(), own.hyperparameters(), own.hyperparameterDraws()];
      },
      'what a process says of new inputs': (z) => [gp.mean(z), gp.predict(z), gp.covariance(z), gp.sample(z)],
      gpClassification: (x) => b.gpClassification(net.nngp, labeled(x)).predict(x),
      samplePrior: (x) => b.samplePrior(net.nngp, x),
      eigenvalues: (x) => b.eigenvalues(net.ntk.gram(x)),
      alignment: (x) => b.alignment(net.ntk.gram(x), data(x).y),
    },
    rows,
    EXAMPLES,
  ));

describe('lists of numbers', () =>
  testOddInput(
    {
      brownian: (x) => b.brownian().gram(x),
      'alignment, as targets': (y) => b.alignment(matern().gram(good), y),
      'gpClassification, as labels': (labels) => b.gpClassification(matern(), { x: good, labels }).predict([0]),
    },
    good,
    SERIES,
  ));

describe('matrices', () => {
  const matrix = matern().gram(rows).toArray();
  const filled = (value) => matrix.map((row) => row.map(() => value));
  testOddInput(
    {
      eigenvalues: b.eigenvalues,
      alignment: (given) => b.alignment(given, data(given).y),
      precomputed: (given) => b.precomputed(given).gram([0]),
    },
    matrix,
    {
      ...EXAMPLES,
      'one entry': [[2]],
      'square and constant': filled(3),
      'square and zero': filled(0),
      'square with NaN': filled(NaN),
      'square and huge': scaled(matrix, 1e308),
      'square and tiny': scaled(matrix, 1e-320),
    },
  );
});

describe('absurd options', () => {
  const images = b.ndarray(good.slice(0, 32), [2, 4, 4, 1]);
  const withEach = (name, options, use) =>
    Object.fromEntries(options.map((option) => [`${name}: ${option}`, (value) => use({ [option]: value })]));
  const ofKernel = (name, ...options) => withEach(name, options, (own) => b[name](own).gram(rows));
  const ofActivation = (name, ...options) =>
    withEach(name, options, (own) => mlp({ activation: b[name](own) }).kernels(rows));
  testOddInput(
    {
      ...ofKernel('matern', 'variance', 'lengthScale', 'nu'),
      ...ofKernel('rationalQuadratic', 'alpha'),
      ...ofKernel('periodic', 'period', 'lengthScale'),
      ...ofKernel('polynomial', 'variance', 'offset', 'degree'),
      ...ofKernel('arcCosine', 'order', 'depth'),
      ...Object.assign(...['erf', 'tanh', 'sin'].map((name) => ofActivation(name, 'a', 'b', 'c'))),
      ...ofActivation('leakyRelu', 'slope'),
      ...ofActivation('rbfActivation', 'gamma'),
      ...withEach('mlp', ['hiddenLayers', 'weightStd', 'biasStd', 'width', 'outputs'], (own) => mlp(own).kernels(rows)),
      ...withEach('selfAttention', ['queryStd', 'valueStd'], (own) =>
        serial(dense(), b.selfAttention(own), flatten()).kernels(images),
      ),
      ...withEach('gpRegression', ['noiseVariance', 'priorMean', 'seed'], (own) =>
        gpRegression(matern(), data(rows), own).predict(rows),
      ),
      ...withEach('sample', ['draws'], (own) => [gp.sample(rows, own), b.samplePrior(matern(), rows, own)]),
      ...withEach('leaveOneOut', ['examples'], (own) => gp.leaveOneOut(own)),
      ...withEach('spectralDensity', ['points', 'noiseVariance'], (own) => matern().spectralDensity(own)),
      ...withEach('propagate', ['weightStd', 'biasStd', 'depth', 'variance'], b.propagate),
      ...withEach('phaseDiagram', ['points'], b.phaseDiagram),
      'conv: filter': (size) => serial(conv({ filter: [size, 3] }), flatten()).kernels(images),
      repeat: (times) => serial(b.repeat(times, dense())).kernels(rows),
      times: (factor) => matern().times(factor).times(factor).gram(rows),
    },
    2,
    { zero: 0, negative: -1, NaN, infinite: Infinity, large: 1e12, huge: 1e300, tiny: 1e-300, text: '2', null: null },
  );
});

describe('other units give the same answer', () => {
  test.each(STATIONARY)('%s', (name) => {
    const wide = rows.map((row, index) => [...row, ...good.slice(index, index + 9)]);
    for (const x of [rows, wide])
      for (const scale of [1e-200, 1e-30, 1e30, 1e200])
        expect(b[name]({ lengthScale: scale }).gram(scaled(x, scale))).toAgreeWith(b[name]().gram(x), 1e-12);
  });

  test('a far first input costs the others no digits', () => {
    expect(b.exponential().gram([1e17, 0, 1]).get(1, 2)).toAgreeWith(Math.exp(-1));
  });

  test('a fit', () => {
    const { mean, std } = gp.predict([[0, 0]]);
    for (const [inX, inY] of [
      [1e200, 1e-90],
      [1e-200, 1e90],
    ]) {
      const own = gpRegression(matern(), { x: scaled(rows, inX), y: scaled(data(rows).y, inY) }).predict([[0, 0]]);
      expect([own.mean[0] / inY, own.std[0] / inY]).toAgreeWith([mean[0], std[0]], 0.01);
    }
  });

  test.each([1e-130, 1e130])('alignment and eigenvalues at %d', (scale) => {
    const [plain, own] = [1, scale].map((factor) => b.linear().gram(scaled(rows, factor)));
    expect(b.alignment(own, scaled(data(rows).y, scale ** 2))).toAgreeWith(b.alignment(plain, data(rows).y));
    expect(scaled(b.eigenvalues(own).values, scale ** -2)).toAgreeWith(b.eigenvalues(plain).values);
  });

  test.each(Object.entries({ tanh: 'tanh', sin: 'sin', atan: Math.atan, elu }))(
    '%s is a straight line for tiny inputs',
    (_, activation) => {
      const { nngp } = mlp({ activation }).kernels(scaled(rows, 1e-40));
      expect(scaled(nngp.data, 1e80)).toAgreeWith(b.linear({ variance: 0.5 }).gram(rows).data, 1e-7);
    },
  );

  test('the NTK of erf grows as 2√q/π for huge inputs', () => {
    expect(mlp({ activation: 'erf' }).ntk.diagonal([1e20])).toAgreeWith([2e20 / Math.PI]);
  });
});

test.each([
  [() => mlp({ activation: 'sign' }).nngp.gram([1, 1e-200]), 'too small to multiply'],
  [() => b.arcCosine({ order: 0 }).gram([1, 1e-200]), 'too small to multiply'],
  [() => mlp({ activation: 'sin' }).nngp.gram([1e9]), 'loses their phase'],
  [() => b.rationalQuadratic({ alpha: 0.001 }).gram([0, 1e200]), 'too large to square'],
  [() => gpRegression(b.linear(), { x: scaled(rows, 1e-130), y: scaled(data(rows).y, 1e90) }), 'differ in size'],
  [
    () =>
      gpRegression(
        b.customKernel((u, v) => Math.abs(u[0] - v[0]) + 1),
        data(rows),
      ),
    'positive semi-definite',
  ],
  [() => b.gpClassification(matern(), { x: [1, 2], labels: [1, '1'] }), 'mix numbers and strings'],
  [() => b.eigenvalues(b.ndarray([1, 2, 3, 4], [2, 2])), 'not symmetric at [0][1]'],
  [() => b.phaseDiagram({ activation: 'exp' }), 'overflows'],
  [() => b.samplePrior(matern(), new Float64Array(1e6)), '1000000 × 1000000'],
  [() => good.reduce((kernel) => kernel.plus(kernel), matern()), 'at most 500'],
  [() => serial(good.reduce((layer) => b.parallel([layer, dense()], [layer, dense()]), dense())), 'at most 30000'],
])('what has no right answer is refused: %#', (call, message) => expect(call).toThrow(message));

test('constant targets are not fitted, and say so', () => {
  expect(gpRegression(matern(), { x: rows, y: rows.map(() => 0.1) }).warnings.join()).toContain('do not vary');
});

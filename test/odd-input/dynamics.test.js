import { runInNewContext } from 'node:vm';
import * as b from 'bochner';
import { fromTfjs, loadTfjs } from 'bochner/tfjs';
import { describe, expect, test } from 'vitest';
import { EXAMPLES, good, rows, SERIES, testOddInput } from '../support/odd-input.js';

const tf = await loadTfjs();
const net = b.mlp({ hiddenLayers: 2, biasStd: 0.1 });
const cnn = b.serial(b.conv({ filter: [2] }), b.relu(), b.flatten(), b.dense());
const data = (x) => ({ x, y: good.slice(0, x?.length) });
const finite = b.initialize(net, { inputShape: [2], width: 4 });
const convolutional = b.initialize(cnn, { inputShape: [2, 1], width: 3 });
const slowly = { learningRate: 0.01 };
const first = ([value]) => value;
const bowl = (at) => at.reduce((total, value) => total + value ** 2 / 2, 0);
const exactBowl = { value: bowl, gradient: (at) => at };
const affine = b.featureKernel((x) => [1, ...x]);

function useRisk(risk) {
  const line = ([slope], [x]) => slope * x;
  return [
    risk.value(first),
    risk.derivative(first),
    risk.innerProduct(first, ([u, v = 1]) => u * v),
    risk.parameterGradient(line, [2]),
    risk.parameterGradient(finite),
  ];
}

describe.each(Object.entries({ dense: finite, linearized: b.linearize(finite), convolutional }))(
  'a %s network on odd examples',
  (_, network) => {
    const calls = {
      predict: (x) => network.predict(x),
      empiricalNtk: (x) => b.empiricalNtk(network, x),
      'empiricalNtk, across': (x) => b.empiricalNtk(network, rows, x),
      fullEmpiricalNtk: (x) => b.fullEmpiricalNtk(network, x),
      empiricalNtkByLayer: (x) => b.empiricalNtkByLayer(network, x),
      empiricalNngp: (x) => b.empiricalNngp(network, x),
      trainNetwork: (x) => b.trainNetwork(network, data(x), { steps: 3, ...slowly }),
      'trainNetwork, by Adam': (x) => b.trainNetwork(network, data(x), { steps: 3, optimizer: 'adam', batchSize: 5 }),
      'trainNetwork, as the test': (x) => b.trainNetwork(network, data(rows), { steps: 1, test: data(x), ...slowly }),
      kernelFlow: (x) => b.kernelFlow(network, data(x), { times: [1] }),
      maxLearningRate: (x) => b.maxLearningRate(network, data(x)),
    };
    testOddInput(calls, rows, EXAMPLES);
  },
);

describe('odd examples', () => {
  const calls = {
    initialize: (weights) =>
      b.initialize(b.serial(b.dense({ width: 2 })), { inputShape: [12], parameters: [{ weights, bias: [0, 0] }] }),
    monteCarloKernels: (x) => b.monteCarloKernels(net, x, { width: 4 }),
    kernelFlow: (x) => b.kernelFlow(net.ntk, data(x), { times: [1, Infinity] }),
    'kernelFlow, integrated': (x) => b.kernelFlow(net.ntk, data(x), { loss: 'huber', times: [1] }),
    'kernelFlow, by steps': (x) => b.kernelFlow(net.ntk, data(x), { discrete: true, times: [2], ...slowly }),
    ensembleFlow: (x) => b.ensembleFlow(net, data(x), { times: [1] }),
    maxLearningRate: (x) => b.maxLearningRate(net.ntk, data(x)),
    compareWidths: (x) => b.compareWidths(b.mlp(), data(x), { widths: [2, 4], steps: 2, seeds: 1, ...slowly }),
    risk: (x) => useRisk(b.risk(data(x))),
    customRisk: (x) => useRisk(b.customRisk(x, (values) => bowl(values.map(first)))),
    kernelOperator(x) {
      const operator = b.kernelOperator(b.matern(), x);
      const { coefficients, remainder } = operator.decompose(first);
      const functions = [operator.apply(first), operator.eigenfunction(0), operator.evolve(first, 1), remainder];
      return [operator.eigenvalues, coefficients, functions.map((f) => f([0, 1]))];
    },
    'featureKernel, as features': (features) => b.featureKernel(() => features).at(0, 1),
    'risk, as values': (values) => b.risk({ x: rows, y: rows }).derivative(values),
  };
  testOddInput(calls, rows, EXAMPLES);
});

describe('odd vectors', () => {
  const x = good.map((value) => [value, 1]);
  const long = b.initialize(net, { inputShape: [good.length], width: 4 });
  const withLoss = (loss, change) => (y) =>
    b.kernelFlow(net.ntk, { x, y: y?.length === x.length ? y.map(change) : y }, { loss, times: [0, 1] });
  const calls = {
    'trainNetwork, as targets': (y) => b.trainNetwork(finite, { x, y }, { steps: 2, ...slowly }),
    'ensembleFlow, as targets': (y) => b.ensembleFlow(net, { x, y }),
    'squaredError, as targets': withLoss('squaredError', (y) => y),
    'huber, as targets': withLoss(b.huber({ delta: 0.5 }), (y) => y),
    'poisson, as targets': withLoss('poisson', Math.abs),
    'logistic, as targets': withLoss('logistic', (y) => Math.abs(y) / 10),
    'crossEntropy, as targets': withLoss('crossEntropy', (y) => [Math.abs(y) / 10, 1 - Math.abs(y) / 10]),
    'kernelFlow, as the start': (train) => b.kernelFlow(net.ntk, { x, y: good }, { initial: { train }, times: [1] }),
    gradientFlow: (start) => b.gradientFlow(exactBowl, start, { times: [1] }),
    proximalSteps: (start) => b.proximalSteps(exactBowl, start, { stepSize: 0.5, steps: 2 }),
    ntkRecursion: (point) => b.ntkRecursion(long, point),
    featureKernel(point) {
      const section = affine.section(point, 1);
      return [affine.at(point, point), section(point), affine.norm(section), affine.innerProduct(section, section)];
    },
  };
  testOddInput(calls, good, SERIES);
});

describe('odd options', () => {
  const NUMBERS = {
    zero: 0,
    negative: -1,
    fraction: 1.5,
    NaN,
    infinite: Infinity,
    absurd: 1e12,
    text: '2',
    null: null,
  };
  const train = data(rows);
  const calls = {
    'initialize: width': (width) => b.initialize(net, { inputShape: [2], width }).name,
    'initialize: inputShape': (size) => b.initialize(net, { inputShape: [size], width: 2 }).name,
    'initialize: width, convolutional': (width) => b.initialize(cnn, { inputShape: [2, 1], width }).name,
    'initialize: inputShape, convolutional': (size) => b.initialize(cnn, { inputShape: [size, 1], width: 2 }).name,
    'monteCarloKernels: width': (width) => b.monteCarloKernels(net, rows, { width }),
    'trainNetwork: steps': (steps) => b.trainNetwork(finite, train, { steps, ...slowly }),
    'trainNetwork: every': (every) => b.trainNetwork(finite, train, { steps: 2, every, ...slowly }),
    'trainNetwork: batchSize': (batchSize) => b.trainNetwork(finite, train, { steps: 2, batchSize, ...slowly }),
    'trainNetwork: learningRate': (learningRate) => b.trainNetwork(finite, train, { steps: 2, learningRate }),
    'kernelFlow: times': (time) => b.kernelFlow(net.ntk, train, { times: [time] }),
    'kernelFlow: times, by steps': (time) => b.kernelFlow(net.ntk, train, { times: [time], discrete: true }),
    'kernelFlow: ridge': (ridge) => b.kernelFlow(net.ntk, train, { times: [1], ridge }),
    'ensembleFlow: times': (time) => b.ensembleFlow(net, train, { times: [time] }),
    'compareWidths: widths': (width) => b.compareWidths(net, train, { widths: [3, width], steps: 1, seeds: 1 }),
    'compareWidths: seeds': (seeds) => b.compareWidths(net, train, { widths: [2, 3], steps: 1, seeds }),
    'huber: delta': (delta) => b.risk(train, { loss: b.huber({ delta }) }).value(first),
    'gradientFlow: times': (time) => b.gradientFlow(exactBowl, 1, { times: [time] }),
    'proximalSteps: steps': (steps) => b.proximalSteps(bowl, 1, { stepSize: 1, steps }),
    'proximalSteps: stepSize': (stepSize) => b.proximalSteps(bowl, 1, { stepSize, steps: 1 }),
    'evolve: time': (time) => b.kernelOperator(b.matern(), rows).evolve(first, time)([0, 1]),
  };
  testOddInput(calls, 2, NUMBERS);
});

describe('odd functions', () => {
  const FUNCTIONS = {
    nothing: undefined,
    'a number': 3,
    'no result': () => {},
    NaN: () => NaN,
    infinite: () => Infinity,
    text: () => '1',
    'a promise': async () => 1,
  };
  const calls = {
    gradientFlow: (f) => b.gradientFlow(f, 1),
    'gradientFlow: gradient': (gradient) => b.gradientFlow({ value: bowl, gradient }, 1),
    proximalSteps: (f) => b.proximalSteps(f, 1, { stepSize: 0.1, steps: 2 }),
    customRisk: (f) => b.customRisk(rows, f).derivative(first),
    'risk: f': (f) => b.risk(data(rows)).value(f),
    'risk: loss': (loss) => b.risk(data(rows), { loss }).derivative(first),
    'risk: gradient': (gradient) => b.risk(data(rows), { loss: { value: first, gradient } }).derivative(first),
    'trainNetwork: loss': (loss) => b.trainNetwork(finite, data(rows), { loss, steps: 2, ...slowly }),
    'kernelFlow: loss': (loss) => b.kernelFlow(net.ntk, data(rows), { loss, times: [1] }),
    parameterGradient: (model) => b.risk(data(rows)).parameterGradient(model, [1]),
    apply: (f) => b.kernelOperator(b.matern(), rows).apply(f)([0, 1]),
  };
  testOddInput(calls, () => 1, FUNCTIONS);
});

describe.each([1e-100, 1e-12, 1e100])('at the scale %s', (scale) => {
  const scaled = (values) => values.map((value) => scale * value);

  test('a flow and proximal steps give the scaled answer', () => {
    expect(b.gradientFlow(exactBowl, scale, { times: [1, 3] }).positions).toAgreeWith(scaled([-1, -3].map(Math.exp)));
    expect(b.proximalSteps(exactBowl, scale, { stepSize: 1, steps: 2 }).positions).toAgreeWith(scaled([1, 0.5, 0.25]));
  });

  test.each([{}, { momentum: 0.5 }, { discrete: true }])('so does the kernel flow with %o', (options) => {
    const outputs = (y) => b.kernelFlow(net.ntk, { x: rows, y }, { times: [20], ...options }).trainOutputs.data;
    expect(outputs(scaled(data(rows).y))).toAgreeWith(scaled(outputs(data(rows).y)), 1e-7);
  });

  test('so does the norm', () => {
    const kernel = b.featureKernel(([x]) => [1, x]);
    expect(kernel.norm(kernel.element(scaled(scaled([3, 4]))))).toAgreeWith(5 * scale * scale);
  });
});

test('what rounding would decide is refused', () => {
  expect(() => b.gradientFlow(([u]) => 1e-12 * Math.cos(1e6 * u), 1e-6)).toThrow('Give { value, gradient }');
  expect(() => b.gradientFlow((at) => 1e9 + bowl(at), 1)).toThrow('Give { value, gradient }');
  expect(() => b.kernelOperator(b.linear(), [1, 2, 3]).evolve(() => 1, 1e20)).toThrow('singular');
  expect(() => convolutional.predict([[1e-50, 0]])).toThrow('float32');
});

test('the likeliest slips are named', () => {
  expect(() => b.ensembleFlow(net.ntk, data(rows))).toThrow('Give the network itself');
  expect(() => b.compareWidths(net, { x: rows, y: rows })).toThrow(/^compareWidths.*outputs: 2/);
  expect(() => b.maxLearningRate(finite, { x: rows, y: rows })).toThrow('outputs: 2');
  const large = { x: rows, y: rows.map(([value]) => 1000 * value) };
  const wide = b.initialize(b.mlp({ hiddenLayers: 2, activation: 'abs' }), { inputShape: [2], width: 16 });
  const learningRate = b.maxLearningRate(wide, large) / 2;
  expect(() => b.trainNetwork(wide, large, { learningRate })).toThrow('scale them');
});

test('a flow may start at a minimum', () => {
  const valley = ([u, v]) => 100 * (v - u * u) ** 2 + (1 - u) ** 2;
  expect(b.gradientFlow(valley, [1, 1], { times: [1] }).positions).toAgreeWith([1, 1], 1e-6);
});

test.each([
  ['expected a layers model', undefined],
  ['one input', tf.sequential()],
  ['values for one example', first, { inputShape: [1e12], parameters: [[1]] }],
  ['must be a finite number', first, { inputShape: [1], parameters: [[NaN]] }],
  ['is empty', first, { inputShape: [1], parameters: [[]] }],
  ['no trainable parameters', first, { inputShape: [1], parameters: [] }],
  ['must give one tensor', () => 1, { inputShape: [1], parameters: [[1]] }],
])('fromTfjs says: %s', (message, model, options) => expect(fromTfjs(model, options)).rejects.toThrow(message));

test('gradients are right, and a model is as it was, after an interrupt within TensorFlow.js', async () => {
  const layer = tf.layers.dense({ units: 1, inputShape: [1], useBias: false });
  const network = await fromTfjs(tf.sequential({ layers: [layer] }));
  // A script that runs out of time is ended as an interrupted cell is, with no `finally`.
  let hasBegun = false;
  const endless = tf.customGrad(() => {
    for (;;) hasBegun = true;
  });
  layer.call = (input) => endless(tf.reshape([input].flat()[0], [-1]));
  const scope = { predict: () => network.predict([1]) };
  for (let timeout = 100; !hasBegun; timeout *= 2)
    expect(() => runInNewContext('predict()', scope, { timeout })).toThrow('timed out');
  delete layer.call;
  await new Promise((resolve) => setTimeout(resolve));
  layer.setWeights([tf.tensor([[5]])]);
  expect(layer.apply(tf.tensor([[2]])).dataSync()).toAgreeWith([10]);
  expect(b.empiricalNtk(network, [1, 2])).toAgreeWith([1, 2, 2, 4]);
});

import * as b from 'bochner';
import { fromTfjs, loadTfjs } from 'bochner/tfjs';
import { afterEach, beforeEach, expect, test } from 'vitest';

const tf = await loadTfjs();
const normals = (seed, ...shape) => b.ndarray(b.random(seed).normals(shape.reduce((a, c) => a * c)), shape);
const weights = { weightStd: 1.4, biasStd: 0.3 };
const [vectors, sequences, images] = [normals(1, 3, 4), normals(2, 3, 5, 2), normals(3, 3, 4, 3, 2)];
const edges = b.ndarray(
  normals(4, 3, 5, 5).data.map((value) => Number(value > 0)),
  [3, 5, 5],
);
const conv = (options) => b.conv({ ...weights, ...options });
const FLOAT32 = 1e-4;

let tensors;
const own = (make) => {
  const before = tf.memory().numTensors;
  const made = make();
  tensors += tf.memory().numTensors - before;
  return made;
};
beforeEach(() => void (tensors = tf.memory().numTensors));
afterEach(() => expect(tf.memory().numTensors, 'tensors left').toBe(tensors));

test.each([
  ['same convolution', images, [conv(), b.relu(), conv({ strides: [2, 2] }), b.relu(), b.flatten()]],
  ['valid convolution', images, [conv({ filter: [2, 3], padding: 'valid' }), b.erf(), b.globalAvgPool()]],
  [
    'circular convolution',
    sequences,
    [conv({ filter: [4], strides: [2], padding: 'circular' }), b.gelu(), b.flatten()],
  ],
  [
    'standard convolution',
    sequences,
    [conv({ filter: [3], width: 128, parameterization: 'standard' }), b.relu(), b.flatten()],
  ],
  ['average pooling', images, [conv(), b.tanh(), b.avgPool({ padding: 'same' }), b.flatten()]],
  ['layer norm', vectors, [b.dense(weights), b.layerNorm(), b.relu()]],
  ['dropout', vectors, [b.dense(weights), b.relu(), b.dropout({ keep: 0.6 })]],
  ['residual sum', vectors, [b.dense(weights), b.residual(b.relu(), b.dense(weights)), b.activation(Math.atan)]],
  ['attention', sequences, [b.dense(weights), b.selfAttention({ biasStd: 0.2 }), b.relu(), b.globalAvgPool()]],
  [
    'attention with many heads',
    sequences,
    [b.dense(), b.selfAttention({ mechanism: 'identity', scaling: 'sqrt' }), b.flatten()],
    { width: 256, draws: 96 },
  ],
  ['aggregation', b.graphs(sequences, edges), [b.dense(weights), b.relu(), b.aggregate(), b.globalAvgPool()]],
])('wide networks approach both kernels: %s', (_, x, layers, effort = { width: 128, draws: 32 }) => {
  const net = b.serial(layers, b.dense(weights));
  const [estimate, limit] = [b.monteCarloKernels(net, x, effort), net.kernels(x)];
  // One network is off by about 30%, so the mean of 32 by 5%. With many heads it is cubic, and twice as far off.
  for (const kernel of ['nngp', 'ntk']) expect(estimate[kernel]).toAgreeWith(limit[kernel].data, 0.15);
});

test('a layers model and a plain function agree with the same network in float64, and are left as they were', async () => {
  const layers = [{ units: 6, activation: 'tanh', inputShape: [4] }, { units: 2 }].map((layer) =>
    tf.layers.dense({ ...layer, kernelInitializer: tf.initializers.glorotNormal({ seed: 1 }) }),
  );
  const model = own(() => tf.sequential({ layers }));
  const values = model.getWeights().map((tensor) => tensor.arraySync());
  const exact = b.initialize(
    b.mlp({ width: 6, activation: 'tanh', outputs: 2, biasStd: 1, parameterization: 'standard' }),
    {
      inputShape: [4],
      parameters: [0, 2].map((first) => ({ weights: values[first], bias: values[first + 1] })),
    },
  );
  const plain = (x, [w1, b1, w2, b2]) => x.matMul(w1).add(b1).tanh().matMul(w2).add(b2);
  const data = { x: normals(5, 70, 4), y: normals(6, 70, 2) };
  const how = { learningRate: 0.1, momentum: 0.5 };
  const results = (network) => [
    b.fullEmpiricalNtk(network, vectors).data,
    b.trainNetwork(network, data, { learningRate: 0.1, steps: 5 }).trainLoss,
    b.trainNetwork(b.linearize(network), data, { ...how, steps: 5 }).trainLoss,
    b.kernelFlow(network, data, { ...how, times: [0, 3] }).trainOutputs.data,
  ];
  for (const network of [
    await fromTfjs(model),
    await fromTfjs(plain, { inputShape: [4], parameters: model.getWeights() }),
  ])
    results(network).forEach((result, index) => expect(result).toAgreeWith(results(exact)[index], FLOAT32));
  expect(model.getWeights().map((tensor) => tensor.arraySync())).toEqual(values);
});

test("a model's own convolution has the NTK of ours", async () => {
  const layers = [b.conv({ width: 3, biasStd: 1, parameterization: 'standard' }), b.tanh(), b.globalAvgPool()];
  const ours = b.initialize(b.serial(layers), { inputShape: [4, 3, 2] });
  const { weights: filter, bias } = ours.parameters[0];
  const theirs = await fromTfjs(
    (x, [w, c]) =>
      tf
        .conv2d(x, w.reshape([3, 3, 2, 3]), 1, 'same')
        .add(c)
        .tanh()
        .mean([1, 2]),
    {
      inputShape: [4, 3, 2],
      parameters: [filter, bias],
    },
  );
  expect(b.fullEmpiricalNtk(theirs, images)).toAgreeWith(b.fullEmpiricalNtk(ours, images).data, FLOAT32);
  expect(() => ours.predict(normals(0, 1, 2, 4, 3))).toThrow('shape [4, 3, 2], got [2, 4, 3]');
});

test('a network on graphs trains, with a test set', () => {
  const net = b.serial(b.dense(weights), b.erf(), b.aggregate(), b.globalAvgPool(), b.dense(weights));
  const set = { x: b.graphs(sequences, edges), y: [1, -1, 0.5] };
  const { runs } = b.compareWidths(net, set, {
    test: set,
    widths: [8, 512],
    steps: 20,
    every: 20,
    learningRate: 0.05,
    discrete: true,
  });
  expect(runs[1].testLoss).toAgreeWith(runs[1].trainLoss.data, FLOAT32);
  expect(runs[1].trainLoss).toAgreeWith(runs[1].flowTrainLoss.data, 0.1);
});

test('a parameter that the model does not use has no gradient', async () => {
  const network = await fromTfjs((x, [w]) => x.mul(w), { inputShape: [1], parameters: [[2], [3]] });
  expect(b.empiricalNtkByLayer(network, [1, 2])).toAgreeWith([
    [1, 2, 2, 4],
    [0, 0, 0, 0],
  ]);
});

test('a model that fails leaves no tensors', async () => {
  const options = { inputShape: [4], parameters: [[1]] };
  await expect(fromTfjs((x, [w]) => x.mul(w).sum(), options)).rejects.toThrow('a row for each example');
});

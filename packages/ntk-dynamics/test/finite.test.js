import * as b from 'bochner';
import { describe, expect, test } from 'vitest';

const normals = (seed, ...shape) => b.ndarray(b.random(seed).normals(shape.reduce((a, c) => a * c)), shape);
const net = b.mlp({ hiddenLayers: 2, activation: 'erf', weightStd: 1.3, biasStd: 0.3, outputs: 2 });
const finite = b.initialize(net, { inputShape: [3], width: 5 });
const data = { x: normals(1, 6, 3), y: normals(2, 6, 2) };
const flat = ({ parameters }) => parameters.flatMap((layer) => Object.values(layer).flatMap(({ data }) => [...data]));

/** The derivative of each entry of `valuesOf(network)` in each parameter, by differences. */
function differences(network, valuesOf) {
  return network.parameters.flatMap((layer) =>
    Object.values(layer).flatMap(({ data: values }) =>
      Array.from(values, (kept, index) => {
        const [above, below] = [1e-5, -1e-5].map((shift) => ((values[index] = kept + shift), valuesOf(network)));
        values[index] = kept;
        return Array.from(above, (value, entry) => (value - below[entry]) / 2e-5);
      }),
    ),
  );
}

const halfSquares =
  ({ x, y }) =>
  (network) => [network.predict(x).data.reduce((total, z, i) => total + (z - y.data[i]) ** 2, 0) / 2 / x.shape[0]];

test('the NTK, whole and by layer, is J Jᵀ across several tiles', () => {
  const [x, z] = [normals(3, 230, 3), normals(4, 120, 3)];
  const [left, right] = [x, z].map((set) => differences(finite, (network) => network.predict(set).data));
  const entry = (other, i, j, a, c, to = left.length) =>
    left.slice(0, to).reduce((total, column, p) => total + column[2 * i + a] * other[p][2 * j + c], 0);
  const [own, cross, layers] = [
    b.fullEmpiricalNtk(finite, x),
    b.fullEmpiricalNtk(finite, x, z),
    b.empiricalNtkByLayer(finite, x),
  ];
  for (const [i, j] of [
    [0, 0],
    [3, 119],
    [229, 7],
    [101, 100],
  ]) {
    expect([own.get(i, j, 0, 1), own.get(j, i, 1, 0), cross.get(i, j, 1, 0)]).toAgreeWith(
      [entry(left, i, j, 0, 1), entry(left, i, j, 0, 1), entry(right, i, j, 1, 0)],
      1e-7,
    );
    expect(layers[0].get(i, j)).toAgreeWith((entry(left, i, j, 0, 0, 20) + entry(left, i, j, 1, 1, 20)) / 2, 1e-7);
  }
  const mean = b.empiricalNtk(finite, x);
  expect(mean).toAgreeWith(mean.data.map((_, i) => layers.reduce((total, { data }) => total + data[i], 0)));
  const { values } = b.eigenvalues(mean);
  expect(values.at(-1)).toBeGreaterThan(-1e-10 * values[0]);
});

test('f = Wx at x = (1, 2) has the NTK 5 I', () => {
  const linear = b.initialize(b.mlp({ hiddenLayers: 0, weightStd: Math.SQRT2, outputs: 2 }), { inputShape: [2] });
  expect(b.fullEmpiricalNtk(linear, [[1, 2]])).toAgreeWith([5, 0, 0, 5]);
});

test.each(['ntk', 'standard'])(
  'wide dense networks approach both kernels in the %s parameterisation',
  (parameterization) => {
    const wide = b.mlp({ hiddenLayers: 2, width: 400, weightStd: 1.5, biasStd: 0.4, parameterization });
    const [estimate, limit] = [b.monteCarloKernels(wide, data.x, { draws: 24 }), wide.kernels(data.x)];
    for (const kernel of ['nngp', 'ntk']) expect(estimate[kernel]).toAgreeWith(limit[kernel].data, 0.08);
  },
);

test("Adam's steps are those of its definition", () => {
  const { network } = b.trainNetwork(finite, data, { optimizer: 'adam', learningRate: 0.01, steps: 2 });
  const once = b.trainNetwork(finite, data, { optimizer: 'adam', learningRate: 0.01, steps: 1 }).network;
  const [first, second] = [finite, once].map((at) => differences(at, halfSquares(data)).flat());
  const expected = flat(finite).map((value, p) => {
    const mean = (0.09 * first[p] + 0.1 * second[p]) / (1 - 0.81);
    const square = (0.000999 * first[p] ** 2 + 0.001 * second[p] ** 2) / (1 - 0.999 ** 2);
    return value - (0.01 * first[p]) / (Math.abs(first[p]) + 1e-8) - (0.01 * mean) / (Math.sqrt(square) + 1e-8);
  });
  expect(flat(network)).toAgreeWith(expected, 1e-7);
});

test('an epoch of small batches visits each example once', () => {
  const run = b.trainNetwork(finite, data, { batchSize: 4, reduction: 'sum', learningRate: 1e-7, steps: 2 });
  const moves = flat(run.network).map((value, p) => (flat(finite)[p] - value) / 1e-7 / 6);
  expect(moves).toAgreeWith(differences(finite, halfSquares(data)).flat(), 1e-5);
  expect(run.times).toAgreeWith([0, 2]);
  expect(run.trainLoss[1]).toAgreeWith(6 * halfSquares(data)(run.network)[0]);
});

test('the linearised network is the first-order expansion, and trains as the steps of its kernel do', () => {
  const how = { loss: 'huber', learningRate: 0.3, momentum: 0.5, test: { x: normals(5, 3, 3), y: normals(6, 3, 2) } };
  const run = b.trainNetwork(b.linearize(finite), data, { ...how, steps: 25 });
  const steps = b.kernelFlow(finite, data, { ...how, discrete: true, times: run.times });
  expect([run.trainLoss, run.testLoss]).toAgreeWith([[...steps.trainLoss], [...steps.testLoss]]);
  const [jacobian, start, end] = [
    differences(finite, (network) => network.predict(how.test.x).data),
    flat(finite),
    flat(run.network),
  ];
  const expansion = finite
    .predict(how.test.x)
    .data.map((value, i) => jacobian.reduce((total, column, p) => total + column[i] * (end[p] - start[p]), value));
  expect(run.network.predict(how.test.x)).toAgreeWith(expansion, 1e-7);
});

test('descent converges just below the largest stable rate, and just above it stops with the step and the limit', () => {
  for (const [model, train] of [
    [net.ntk, (learningRate) => b.kernelFlow(net.ntk, data, { learningRate, discrete: true })],
    [finite, (learningRate) => b.trainNetwork(b.linearize(finite), data, { learningRate })],
  ]) {
    const limit = b.maxLearningRate(model, data);
    const { trainLoss } = train(0.99 * limit);
    expect(trainLoss[1000]).toBeLessThan(trainLoss[0] / 5);
    expect(() => train(1.01 * limit)).toThrow(new RegExp(`at step \\d+.*limit.* is ${limit.toPrecision(3)}`));
  }
});

const onePoint = (loss, y, time) =>
  b.kernelFlow(b.linear(), { x: [1], y: [y] }, { loss, times: [time] }).trainOutputs.data[0];

test('the flow of one point has its closed form under each loss', () => {
  expect(onePoint('logistic', 1, 1)).toAgreeWith(0.442854401);
  // The rate eᶻ grows logistically to the count.
  expect(onePoint('poisson', 4, 0.5)).toAgreeWith(Math.log(4 / (1 + 3 * Math.exp(-2))));
  // At speed 2 until the residual is 2, at time 1.5.
  expect(onePoint(b.huber({ delta: 2 }), 5, 2.5)).toAgreeWith(5 - 2 / Math.E, 1e-7);
  const quartic = ([z], [y]) => (z - y) ** 4 / 4;
  for (const loss of [quartic, { value: quartic, gradient: ([z], [y]) => (z - y) ** 3 }])
    expect(onePoint(loss, 1, 4)).toAgreeWith(2 / 3);
});

test('cross-entropy keeps the digits of a tiny loss, and counts tied logits', () => {
  const of = (logits) => b.risk({ x: [0], y: [[1, 0, 0]] }, { loss: 'crossEntropy' }).value([logits]);
  expect(of([50, 0, 0])).toAgreeWith(2 * Math.exp(-50));
  expect(of([7, 7, 7])).toAgreeWith(Math.log(3));
});

test('repeated inputs with different targets end at their mean', () => {
  const flow = b.kernelFlow(net.ntk, { x: [1, 1, 2], y: [0, 4, 1] }, { times: [Infinity], test: { x: [1] } });
  expect([flow.trainOutputs, flow.testOutputs]).toAgreeWith([2, 2, 1, 2], 1e-7);
});

test('bad input gets a message that says what to do', () => {
  expect(() => b.kernelFlow(net.ntk, data, { loss: 'huber', times: [Infinity] })).toThrow('must be finite');
  expect(() => b.kernelFlow(net.ntk, data, { discrete: true, times: [0.5] })).toThrow('whole numbers');
  expect(() => b.kernelFlow(net.ntk, { x: [1, 2], y: [-1, 1] }, { loss: 'logistic' })).toThrow('−1 as 0');
  expect(() => b.kernelFlow(net.ntk, data, { loss: () => undefined })).toThrow('must give a number');
  expect(() => b.compareWidths(b.mlp({ width: 8, outputs: 2 }), data)).toThrow('fixed width');
  expect(() => b.initialize(b.serial(b.dense(), b.layerNorm(), b.dense()), { inputShape: [3] })).toThrow('loadTfjs');
});

describe('many examples, which threads divide by rows', () => {
  const source = b.random(5);
  const [count, outputs] = [1700, 3];
  const rowsOf = (columns) => b.ndarray(source.normals(count * columns), [count, columns]).toArray();
  const [x, y] = [rowsOf(5), rowsOf(outputs)];
  const network = b.initialize(b.mlp({ hiddenLayers: 2, activation: 'tanh', biasStd: 0.3, outputs }), {
    inputShape: [5],
    width: 37,
  });
  const parts = (rows) => Array.from({ length: rows.length / 50 }, (_, part) => rows.slice(50 * part, 50 * part + 50));

  test('give the outputs and the kernel that they give a few at a time', () => {
    expect(network.predict(x)).toAgreeWith(
      parts(x).flatMap((some) => network.predict(some).toArray()),
      1e-13,
    );
    const [many, few] = [x.slice(0, 250), x.slice(-2)];
    expect(b.fullEmpiricalNtk(network, many, few)).toAgreeWith(
      parts(many).flatMap((some) => b.fullEmpiricalNtk(network, some, few).toArray()),
      1e-12,
    );
  });

  test('take the sum of the steps of their parts', () => {
    const flat = ({ parameters }) => parameters.flatMap(({ weights, bias }) => [...weights.data, ...bias.data]);
    const start = flat(network);
    const stepOn = (data) =>
      flat(b.trainNetwork(network, data, { steps: 1, reduction: 'sum', learningRate: 1e-3 }).network).map(
        (value, at) => value - start[at],
      );
    const steps = parts(x).map((some, part) => stepOn({ x: some, y: parts(y)[part] }));
    expect(stepOn({ x, y })).toAgreeWith(
      start.map((_, at) => steps.reduce((total, step) => total + step[at], 0)),
      1e-10,
    );
  });
});

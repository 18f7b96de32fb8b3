import { compareWidths, empiricalNtk, initialize, kernelFlow, mlp, mnist, trainNetwork } from 'bochner';
import { expect, test } from 'vitest';

const { train, test: held } = await mnist({ trainSize: 50, testSize: 20 });
const net = mlp({ hiddenLayers: 2, activation: 'erf', biasStd: 0.05, outputs: 10 });
const how = { loss: 'crossEntropy', test: held };
const distance = (a, b) => Math.sqrt(a.reduce((total, value, index) => total + (value - b[index]) ** 2, 0));

test.each([
  [32, 4.87, 6.59],
  [512, 1.24, 1.57],
])('at width %i the empirical NTK is from %d to %d away from its limit', (width, low, high) => {
  const limit = net.ntk.gram(train.x).data;
  const distances = [0, 1, 2, 3, 4].map((seed) =>
    distance(empiricalNtk(initialize(net, { inputShape: [784], width, seed }), train.x).data, limit),
  );
  const median = distances.sort((a, b) => a - b)[2];
  expect(median).toBeGreaterThan(low);
  expect(median).toBeLessThan(high);
});

test('training in the span of the inputs equals training every weight', () => {
  const start = initialize(net, { inputShape: [784], width: 16 });
  const before = start.predict(held.x);
  // Each example twice gives the same mean loss, and inputs too dependent for the shortcut.
  const twice = { x: [...train.x.toArray(), ...train.x.toArray()], y: [...train.y.toArray(), ...train.y.toArray()] };
  const [quick, plain] = [train, twice].map((data) => trainNetwork(start, data, { ...how, steps: 30 }));
  for (const curve of ['trainLoss', 'testLoss', 'parameterDistance'])
    expect(quick[curve]).toAgreeWith(plain[curve], 1e-11);
  expect(quick.network.parameters[0].weights).toAgreeWith(plain.network.parameters[0].weights, 1e-11);
  const flat = ({ parameters }) => parameters.flatMap(({ weights, bias }) => [...weights.data, ...bias.data]);
  expect(quick.parameterDistance[30]).toAgreeWith(distance(flat(quick.network), flat(start)));
  expect(start.predict(held.x)).toEqual(before);
});

test('the flow of the squared error has its closed form under each reduction', () => {
  const identity = mlp({ hiddenLayers: 0, weightStd: Math.SQRT2 }).ntk;
  const at = (reduction) =>
    kernelFlow(
      identity,
      {
        x: [
          [1, 0],
          [0, 1],
        ],
        y: [1, 1],
      },
      { reduction, times: [1] },
    ).trainOutputs.get(0, 0, 0);
  expect(at('mean')).toAgreeWith(1 - Math.exp(-0.5));
  expect(at('sum')).toAgreeWith(1 - Math.exp(-1));
});

test('bad input gets a message that says what to do', () => {
  const finite = initialize(net, { inputShape: [784], width: 8 });
  expect(() => trainNetwork(net, train)).toThrow('Make one with initialize');
  expect(() => trainNetwork(finite, { x: train.x, y: train.labels }, { loss: 'crossEntropy' })).toThrow(
    'one column for each',
  );
  expect(() => trainNetwork(initialize(mlp(), { inputShape: [784] }), train)).toThrow('outputs: 10');
  expect(() => trainNetwork(finite, { x: train.x, y: held.y })).toThrow('50 examples in x but 20 in y');
  expect(() => trainNetwork(finite, train, { learningRate: 1e4 })).toThrow(/at step \d+/);
  expect(() => finite.predict([[1, 2]])).toThrow('shape [784], got [2]');
  expect(() => kernelFlow(net, train)).toThrow('such as net.ntk');
  expect(() => kernelFlow(net.ntk, train, { times: [2, 1] })).toThrow('times must ascend');
});

test('compareWidths gives the distances and gaps that the narrower networks are known to have', () => {
  const how = { loss: 'crossEntropy', reduction: 'meanOverEntries', widths: [4, 32, 128], every: 500, seeds: 5 };
  const { runs, rate } = compareWidths(net, train, how);
  const median = (values) => values.toSorted((a, b) => a - b)[2];
  [
    [26.3, 45.8],
    [7.64, 9.57],
    [3, 3.77],
  ].forEach(([low, high], index) => {
    const end = median(runs[index].distance.toArray().map((row) => row.at(-1)));
    expect(end).toBeGreaterThan(low);
    expect(end).toBeLessThan(high);
  });
  // The known gap is in the loss per example, which is ten times that per entry.
  expect(10 * median(runs[2].lossGap)).toAgreeWith(0.03, 0.4);
  expect(rate.start).toAgreeWith(-0.5, 0.2);
});

import { ensembleFlow, gpRegression, kernelFlow, maxLearningRate } from 'bochner';
import { expect } from 'vitest';
import { load, testCases } from './cases.js';
import { networkOf } from './networks.js';

const { datasets, cases } = load('predictions');

function setUp({ dataset, params: { get = 'ntk', diagReg = 0, diagRegAbsolute, times } }) {
  const { layers, xTrain, yTrain, xTest, f0Train, f0Test } = datasets[dataset];
  const net = networkOf(layers);
  const kernel = get === 'nngp' ? net.nngp : net.ntk;
  return {
    net,
    kernel,
    train: { x: xTrain, y: yTrain },
    test: { x: xTest },
    initial: { train: f0Train, test: f0Test },
    ridge: diagReg * (diagRegAbsolute ? 1 : kernel.diagonal(xTrain).reduce((a, b) => a + b) / xTrain.length),
    times: times?.map((time) => (time === 'inf' ? Infinity : time)),
  };
}

testCases(cases, {
  gpInference(entry) {
    const { net, kernel, train, test, ridge } = setUp(entry);
    const { testMean, testCov } = entry.expected;
    if (entry.params.get === 'ntk') {
      const ensemble = ensembleFlow(net, train, { test, ridge });
      expect(ensemble.testMean).toAgreeWith([testMean]);
      expect(ensemble.testCovariance).toAgreeWith([testCov]);
      return;
    }
    const gp = gpRegression(kernel, train, { noiseVariance: ridge });
    expect(gp.mean(test.x)).toAgreeWith(testMean);
    expect(gp.covariance(test.x)).toAgreeWith(testCov);
  },

  mseEnsemble(entry) {
    const { net, train, test, ridge, times } = setUp(entry);
    const { params, expected } = entry;
    const ensemble = ensembleFlow(net, train, {
      test,
      ridge,
      times,
      learningRate: params.learningRate,
      reduction: 'meanOverEntries',
      trained: params.get === 'nngp' ? 'lastLayer' : 'all',
    });
    for (const part of ['train', 'test']) {
      expect(ensemble[`${part}Mean`]).toAgreeWith(expected[`${part}Mean`]);
      expect(ensemble[`${part}Covariance`]).toAgreeWith(expected[`${part}Cov`]);
    }
  },

  mseFlow(entry) {
    const { kernel, train, test, ridge, times, initial } = setUp(entry);
    const { learningRate } = entry.params;
    const flow = kernelFlow(kernel, train, { test, ridge, times, initial, learningRate, reduction: 'meanOverEntries' });
    expect(flow.trainOutputs).toAgreeWith(entry.expected.train);
    expect(flow.testOutputs).toAgreeWith(entry.expected.test);
  },

  flow(entry) {
    const { kernel, train, test, times, initial } = setUp(entry);
    const { loss, divideBy, learningRate, momentum, start } = entry.params;
    const flow = kernelFlow(kernel, train, {
      loss: loss === 'mse' ? 'squaredError' : loss,
      reduction: divideBy === 'n' ? 'mean' : 'meanOverEntries',
      learningRate,
      momentum: momentum ?? undefined,
      times,
      test,
      initial: start === 'f0' ? initial : undefined,
    });
    expect(flow.trainOutputs).toAgreeWith(entry.expected.train, 1e-6);
    expect(flow.testOutputs).toAgreeWith(entry.expected.test, 1e-6);
    expect(flow.trainLoss).toAgreeWith(entry.expected.loss, 1e-6);
  },

  maxLearningRate(entry) {
    const { kernel, train } = setUp(entry);
    const { yTrainSize, momentum } = entry.params;
    const reduction = yTrainSize > train.x.length ? 'meanOverEntries' : 'mean';
    expect(maxLearningRate(kernel, train, { momentum, reduction })).toAgreeWith(entry.expected.value);
  },
});

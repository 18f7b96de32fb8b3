import { gpRegression, kernelFlow } from 'bochner';
import { expect } from 'vitest';
import { load, testCases } from './cases.js';
import { networkOf } from './networks.js';

const { datasets, cases } = load('predictions');

testCases(
  cases.filter(({ kind, params }) => params.momentum === null || (kind === 'gpInference' && params.get !== 'ntk')),
  {
    gpInference({ dataset, params: { diagReg, diagRegAbsolute, get }, expected }) {
      const { layers, xTrain, yTrain, xTest } = datasets[dataset];
      const kernel = networkOf(layers)[get === 'nngp' ? 'nngp' : 'ntk'];
      const noiseVariance =
        diagReg * (diagRegAbsolute ? 1 : kernel.diagonal(xTrain).reduce((a, b) => a + b) / xTrain.length);
      const gp = gpRegression(kernel, { x: xTrain, y: yTrain }, { noiseVariance });
      expect(gp.mean(xTest)).toAgreeWith(expected.testMean);
      expect(gp.covariance(xTest)).toAgreeWith(expected.testCov);
    },
    flow({ dataset, params: { loss, divideBy, learningRate, times, start }, expected }) {
      const { layers, xTrain, yTrain, xTest, f0Train, f0Test } = datasets[dataset];
      const flow = kernelFlow(
        networkOf(layers).ntk,
        { x: xTrain, y: yTrain },
        {
          loss,
          reduction: divideBy === 'n' ? 'mean' : 'meanOverEntries',
          learningRate,
          times,
          test: { x: xTest, y: xTest.map(() => yTrain[0]) },
          initial: start === 'f0' ? { train: f0Train, test: f0Test } : undefined,
        },
      );
      expect(flow.trainOutputs).toAgreeWith(expected.train, 1e-6);
      expect(flow.testOutputs).toAgreeWith(expected.test, 1e-6);
      expect(flow.trainLoss).toAgreeWith(expected.loss, 1e-6);
    },
  },
);

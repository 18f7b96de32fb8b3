import { kernelFlow } from 'bochner';
import { expect } from 'vitest';
import { load, testCases } from './cases.js';
import { networkOf } from './networks.js';

const { datasets, cases } = load('predictions');

testCases(
  cases.filter(({ params }) => params.momentum === null),
  {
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

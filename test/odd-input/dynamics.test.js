import * as b from 'bochner';
import { EXAMPLES, good, rows, testOddInput } from '../support/odd-input.js';

const net = b.mlp({ hiddenLayers: 2, biasStd: 0.1 });
const data = (x) => ({ x, y: good.slice(0, x?.length) });
const finite = b.initialize(net, { inputShape: [2], width: 4 });
const slowly = { learningRate: 0.01 };
const ON_EXAMPLES = {
  predict: (x) => finite.predict(x),
  empiricalNtk: (x) => b.empiricalNtk(finite, x),
  empiricalNngp: (x) => b.empiricalNngp(finite, x),
  monteCarloKernels: (x) => b.monteCarloKernels(net, x, { width: 4, draws: 2 }),
  trainNetwork: (x) => b.trainNetwork(finite, data(x), { steps: 3, ...slowly }).trainLoss,
  kernelFlow: (x) => b.kernelFlow(net.ntk, data(x), { times: [1, Infinity] }).trainLoss,
  'kernelFlow, integrated': (x) => b.kernelFlow(net.ntk, data(x), { loss: 'huber', times: [1] }).trainLoss,
  ensembleFlow: (x) => b.ensembleFlow(net, data(x), { times: [1] }),
  maxLearningRate: (x) => b.maxLearningRate(net.ntk, data(x)),
};

testOddInput(ON_EXAMPLES, rows, EXAMPLES);

import * as kernels from '@bochner/kernels';
import * as dynamics from '@bochner/ntk-dynamics';
import { linspace } from '@bochner/numerics';
import { CUBIC, SQUARE } from '../work.js';

export default function cases({ onPoints, after, pool }) {
  const net = (outputs) => kernels.mlp({ hiddenLayers: 2, weightStd: Math.SQRT2, biasStd: 0.05, outputs });
  const finite = dynamics.initialize(net(3), { inputShape: [17], width: 131 });
  const FEW = [53, 307, 1009];
  const withOutputs = (sizes, work) => onPoints(sizes, [17], (x, y) => work({ x, y }), 3);
  const times = linspace(0, 100, 101);
  const start = (n) => pool.subarray(0, n);
  const quartic = {
    value: (at) => at.reduce((total, value) => total + (value * value) ** 2 / 4, 0),
    gradient(at) {
      for (let i = 0; i < at.length; i++) at[i] *= at[i] * at[i];
      return at;
    },
  };
  const first = ([value]) => value;

  return {
    initialize: after(
      [17, 307, 1009],
      (width) => ({ inputShape: [17], width }),
      (options) => dynamics.initialize(net(3), options),
    ),
    'network.predict': onPoints([53, 10_007, 100_003], [17], (x) => finite.predict(x)),
    empiricalNngp: onPoints(SQUARE, [17], (x) => dynamics.empiricalNngp(finite, x)),
    fullEmpiricalNtk: onPoints(FEW, [17], (x) => dynamics.fullEmpiricalNtk(finite, x)),
    empiricalNtkByLayer: onPoints(FEW, [17], (x) => dynamics.empiricalNtkByLayer(finite, x)),
    monteCarloKernels: onPoints(FEW, [17], (x) => dynamics.monteCarloKernels(net(3), x, { width: 131, draws: 5 })),
    'trainNetwork, full batches': withOutputs([53, 1009, 10_007], (data) =>
      dynamics.trainNetwork(finite, data, { steps: 20, learningRate: 0.01 }),
    ),
    'trainNetwork, linearised': withOutputs([53, 1009, 10_007], (data) =>
      dynamics.trainNetwork(dynamics.linearize(finite), data, { steps: 20, learningRate: 0.01 }),
    ),
    'kernelFlow, Huber': withOutputs(FEW, (data) => dynamics.kernelFlow(net(3).ntk, data, { loss: 'huber', times })),
    'kernelFlow, steps': withOutputs(CUBIC, (data) =>
      dynamics.kernelFlow(net(3).ntk, data, { discrete: true, learningRate: 0.1, times }),
    ),
    ensembleFlow: withOutputs(FEW, (data) => dynamics.ensembleFlow(net(3), data, { times: [10, 100] })),
    maxLearningRate: withOutputs(SQUARE, (data) => dynamics.maxLearningRate(net(3).ntk, data)),
    gradientFlow: after([3, 101, 1009], start, (at) => dynamics.gradientFlow(quartic, at, { times })),
    proximalSteps: after([3, 101, 1009], start, (at) =>
      dynamics.proximalSteps(quartic, at, { stepSize: 0.1, steps: 10 }),
    ),
    'kernelOperator, decompose': onPoints(CUBIC, [3], (x) =>
      dynamics.kernelOperator(kernels.matern({ nu: 1.5 }), x).decompose(first),
    ),
    'risk.parameterGradient': withOutputs([53, 1009, 10_007], (data) => dynamics.risk(data).parameterGradient(finite)),
    ntkRecursion: after(
      [17, 101, 307],
      (width) => dynamics.initialize(net(3), { inputShape: [17], width }),
      (network) => dynamics.ntkRecursion(network, start(17)),
    ),
    empiricalNtk: onPoints(SQUARE, [17], (x) => dynamics.empiricalNtk(finite, x)),
    'trainNetwork, Adam on batches': onPoints(
      [53, 1009, 10_007],
      [17],
      (x, y) =>
        dynamics.trainNetwork(
          finite,
          { x, y },
          { optimizer: 'adam', batchSize: 32, steps: 5 * Math.ceil(x.shape[0] / 32) },
        ),
      3,
    ),
    'kernelFlow, squared error': onPoints(
      CUBIC,
      [17],
      (x, y) => dynamics.kernelFlow(net(3).ntk, { x, y }, { times: linspace(0, 1000, 101) }),
      3,
    ),
    compareWidths: onPoints(
      [13, 101, 317],
      [17],
      (x, y) =>
        dynamics.compareWidths(
          net(3),
          { x, y },
          { widths: [17, 67], seeds: 3, steps: 100, every: 10, learningRate: 0.3 },
        ),
      3,
    ),
  };
}

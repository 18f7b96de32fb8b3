import * as kernels from '@bochner/kernels';
import * as dynamics from '@bochner/ntk-dynamics';
import { linspace } from '@bochner/numerics';
import { CUBIC, SQUARE } from '../work.js';

export default function cases({ onPoints }) {
  const net = (outputs) => kernels.mlp({ hiddenLayers: 2, weightStd: Math.SQRT2, biasStd: 0.05, outputs });
  const finite = dynamics.initialize(net(3), { inputShape: [17], width: 131 });

  return {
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

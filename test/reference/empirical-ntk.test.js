import { empiricalNtk, fullEmpiricalNtk, initialize, mlp, trainNetwork } from 'bochner';
import { expect, test } from 'vitest';
import { load } from './cases.js';

for (const { id, widths, activation, wStd, bStd, weights, x1, x2, y, training, expected } of load('empirical-ntk')
  .cases) {
  test(id, () => {
    const net = mlp({
      hiddenLayers: widths.length - 2,
      activation,
      weightStd: wStd,
      biasStd: bStd,
      outputs: widths.at(-1),
    });
    const finite = initialize(net, {
      inputShape: [widths[0]],
      parameters: weights.map(({ W, b }) => ({ weights: W, bias: b })),
    });
    expect(finite.predict(x1)).toAgreeWith(expected.outputs1);
    expect(finite.predict(x2)).toAgreeWith(expected.outputs2);
    expect(empiricalNtk(finite, x1)).toAgreeWith(expected.ntk11Traced);
    expect(fullEmpiricalNtk(finite, x1)).toAgreeWith(expected.ntk11);
    expect(fullEmpiricalNtk(finite, x1, x2)).toAgreeWith(expected.ntk12);

    training.forEach(({ loss, learningRate, steps, momentum }, index) => {
      const how = loss === 'mse' ? { loss: 'squaredError', reduction: 'meanOverEntries' } : { loss };
      const { network, trainLoss } = trainNetwork(finite, { x: x1, y }, { ...how, learningRate, steps, momentum });
      const after = expected.training[index];
      expect(after.lossSteps.map((step) => trainLoss[step])).toAgreeWith(after.losses);
      expect(network.parameters.map(({ weights, bias }) => [weights, bias])).toAgreeWith(
        after.weights.map(({ W, b }) => [W, b]),
      );
      expect(network.predict(x2)).toAgreeWith(after.outputs2);
      if (after.ntk11) expect(fullEmpiricalNtk(network, x1)).toAgreeWith(after.ntk11);
    });
  });
}

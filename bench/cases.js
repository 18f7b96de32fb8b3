// Each case takes the inputs that peers.py wrote, and returns the work to time. That gives one value to compare.
// `results` counts the numbers that the work returns, where they are many.
import {
  fullEmpiricalNtk,
  initialize,
  kernelFlow,
  linspace,
  trainNetwork,
  bayesianAr,
  burg,
  conv,
  dense,
  globalAvgPool,
  gpRegression,
  mlp,
  relu,
  repeat,
  serial,
  welch,
} from 'bochner';

const biasStd = 0.05;

function kernelCase(net) {
  return ({ x }) =>
    () =>
      net.kernels(x).ntk.get(0, x.shape[0] - 1);
}

const classifier = mlp({ hiddenLayers: 2, activation: 'erf', biasStd, outputs: 10 });

function finiteFrom(inputs) {
  const parameters = [0, 1, 2].map((layer) => ({ weights: inputs[`w${layer}`], bias: inputs[`b${layer}`] }));
  return initialize(classifier, { inputShape: [784], parameters });
}

export const CASES = {
  'relu-kernel': {
    target: 3,
    results: 2 * 4000 ** 2,
    prepare: kernelCase(mlp({ hiddenLayers: 10, weightStd: Math.SQRT2, biasStd })),
  },
  'erf-kernel': {
    target: 2,
    results: 2 * 4000 ** 2,
    prepare: kernelCase(mlp({ hiddenLayers: 3, activation: 'erf', biasStd })),
  },
  // The baseline's quadrature is good to 1e-5.
  'tanh-kernel': {
    target: 30,
    results: 2 * 500 ** 2,
    tolerance: 1e-4,
    prepare: kernelCase(mlp({ hiddenLayers: 3, activation: 'tanh', biasStd })),
  },
  'conv-kernel': {
    target: 4,
    prepare: kernelCase(
      serial(repeat(3, conv({ weightStd: Math.SQRT2, biasStd }), relu()), globalAvgPool(), dense({ biasStd })),
    ),
  },
  'ntk-fit': {
    target: 1.6,
    results: 4000 ** 2,
    prepare:
      ({ x, y, z }) =>
      () =>
        gpRegression(mlp({ hiddenLayers: 3, activation: 'erf', biasStd }).ntk, { x, y }, { noiseVariance: 1e-4 })
          .mean(z)
          .get(0, 0),
  },
  'empirical-ntk': {
    target: 1.5,
    results: 2000 ** 2,
    prepare(inputs) {
      const [finite, [count]] = [finiteFrom(inputs), inputs.x.shape];
      return () => {
        const ntk = fullEmpiricalNtk(finite, inputs.x);
        let trace = 0;
        for (let i = 0; i < count; i++) for (let k = 0; k < 10; k++) trace += ntk.get(i, i, k, k);
        return trace / (10 * count);
      };
    },
  },
  train: {
    target: 3,
    prepare(inputs) {
      const finite = finiteFrom(inputs);
      return () => trainNetwork(finite, inputs, { loss: 'crossEntropy' }).trainLoss[1000];
    },
  },
  flow: {
    target: 2,
    results: 1000 * 1000 * 10,
    // The baseline integrates to 1e-8 a step.
    tolerance: 1e-6,
    prepare: (data) => () =>
      kernelFlow(classifier.ntk, data, { loss: 'crossEntropy', times: linspace(1, 1000, 1000) }).trainOutputs.get(
        999,
        0,
        0,
      ),
  },
  nuts: {
    target: 3,
    // The value is the smallest effective sample size, and what counts is that over the time.
    isRate: true,
    prepare:
      ({ x }) =>
      () =>
        bayesianAr(x, { order: 10, method: 'nuts' }).diagnostics.minEssBulk,
  },
  welch: {
    target: 3,
    prepare:
      ({ x }) =>
      () =>
        welch(x, { segment: 4096 }).power[410],
  },
  burg: {
    target: 6,
    prepare:
      ({ x }) =>
      () =>
        burg(x, { order: 30 }).coefficients[0],
  },
  bands: {
    target: 2,
    // Four standard errors of the difference between two medians of 4,000 draws.
    tolerance: 0.016,
    prepare:
      ({ x }) =>
      () =>
        bayesianAr(x, { order: 10, prior: { lambda: 1, alpha: 1, beta: 1 } }).psd().power[205],
  },
};

// Whatever the data, a function gives numbers or an error of its own: never NaN, and never a fault from deep inside.
import * as b from 'bochner';
import { expect, test } from 'vitest';

const good = Array.from(b.arma({ ar: [0.7] }).simulate({ length: 64, seed: 1 }).values);
const SERIES = {
  empty: [],
  'one point': [1],
  constant: good.map(() => 3),
  zeros: good.map(() => 0),
  'all NaN': good.map(() => NaN),
  infinite: good.with(5, Infinity),
  huge: good.map((value) => 1e200 * value),
  tiny: good.map((value) => 1e-200 * value),
  ragged: [[1, 2], [3]],
  text: good.map(String),
  nothing: undefined,
  'a promise': Promise.resolve(good),
};

const rows = Array.from({ length: 12 }, (_, row) => good.slice(2 * row, 2 * row + 2));
const mapped = (change) => rows.map((row) => row.map(change));
const EXAMPLES = {
  empty: [],
  'no features': rows.map(() => []),
  'one point': [rows[0]],
  constant: mapped(() => 3),
  zeros: mapped(() => 0),
  NaN: rows.with(2, [1, NaN]),
  infinite: rows.with(2, [1, -Infinity]),
  huge: mapped((value) => 1e200 * value),
  large: mapped((value) => 1e30 * value),
  tiny: mapped((value) => 1e-200 * value),
  ragged: rows.with(2, [1]),
  'too deep': rows.map((row) => [[row]]),
  nothing: undefined,
};

const order = { order: 2 };
const quick = { draws: 100 };
const ON_SERIES = {
  periodogram: (x) => b.periodogram(x),
  welch: (x) => b.welch(x, { segment: 16 }),
  spectrogram: (x) => b.spectrogram(x, { segment: 16 }),
  crossSpectrum: (x) => b.crossSpectrum(x, good, { segment: 16 }),
  coherence: (x) => b.coherence(x, x, { segment: 16 }),
  multitaper: (x) => b.multitaper(x),
  lombScargle: (values) => b.lombScargle({ times: good, values }),
  acf: (x) => b.acf(x),
  pacf: (x) => b.pacf(x),
  yuleWalker: (x) => b.yuleWalker(x, order).psd(),
  burg: (x) => b.burg(x, order).psd(),
  leastSquaresAr: (x) => b.leastSquaresAr(x, order).psd(),
  selectOrder: (x) => b.selectOrder(x),
  logLikelihood: (x) => b.arma({ ar: [0.5] }).logLikelihood(x),
  bayesianAr: (x) => b.bayesianAr(x, quick).psd({ points: 16 }),
  bayesianArma: (x) => b.bayesianArma(x, { order: [1, 1], warmup: 50, ...quick }).psd({ points: 16 }),
  higuchiDimension: (x) => b.higuchiDimension(x),
  lempelZiv: (x) => b.lempelZiv(x),
  sampleEntropy: (x) => b.sampleEntropy(x, { tolerance: 1 }),
  spectralPower: (x) => b.spectralPower(x),
  relativeBandPower: (x) => b.relativeBandPower(x, { bands: { low: [0, 0.2], high: [0.2, 0.5] } }),
  'plot of a series': (x) => b.plot(b.series(x)).description,
};

const net = b.mlp({ hiddenLayers: 2, biasStd: 0.1 });
const finite = b.initialize(net, { inputShape: [2], width: 4 });
const data = (x) => ({ x, y: good.slice(0, x?.length) });
const labelled = (x) => ({ x, labels: good.slice(0, x?.length).map((_, row) => row % 2) });
const slowly = { learningRate: 0.01 };
const KERNELS = ['squaredExponential', 'matern', 'rationalQuadratic', 'periodic', 'linear', 'polynomial', 'arcCosine'];
const ON_EXAMPLES = {
  ...Object.fromEntries(KERNELS.map((name) => [name, (x) => b[name]().gram(x)])),
  ...Object.fromEntries(
    ['relu', 'erf', 'tanh', 'gelu', 'sign', 'sin'].map((name) => [
      name,
      (x) => b.mlp({ hiddenLayers: 2, activation: b[name]() }).kernels(x),
    ]),
  ),
  gpRegression: (x) => b.gpRegression(b.matern(), data(x)).predict(x),
  'gpRegression, iterative': (x) =>
    b.gpRegression(net.ntk, data(x), { noiseVariance: 0.1, solver: 'iterative' }).predict(x),
  'gpRegression, as targets': (y) => b.gpRegression(b.matern(), { x: rows, y }).predict(rows),
  gpClassification: (x) => b.gpClassification(net.nngp, labelled(x)).predict(x),
  samplePrior: (x) => b.samplePrior(net.nngp, x),
  eigenvalues: (x) => b.eigenvalues(net.ntk.gram(x)),
  alignment: (x) => b.alignment(net.ntk.gram(x), data(x).y),
  predict: (x) => finite.predict(x),
  empiricalNtk: (x) => b.empiricalNtk(finite, x),
  empiricalNngp: (x) => b.empiricalNngp(finite, x),
  monteCarloKernels: (x) => b.monteCarloKernels(net, x, { width: 4, samples: 2 }),
  trainNetwork: (x) => b.trainNetwork(finite, data(x), { steps: 3, ...slowly }).trainLoss,
  kernelFlow: (x) => b.kernelFlow(net.ntk, data(x), { times: [1, Infinity] }).trainLoss,
  'kernelFlow, integrated': (x) => b.kernelFlow(net.ntk, data(x), { loss: 'huber', times: [1] }).trainLoss,
  ensembleFlow: (x) => b.ensembleFlow(net, data(x), { times: [1] }),
  maxLearningRate: (x) => b.maxLearningRate(net.ntk, data(x)),
  split: (x) => b.split(labelled(x), { test: 0.3 }),
  fitScaling: (x) => b.applyScaling(x, b.fitScaling(x)),
  'plot of a matrix': (x) => b.plot(net.ntk.gram(x)).description,
};

const ENGINE_FAULT =
  /Cannot read prop|is not a function|is not iterable|Invalid (typed )?array length|out of bounds|unreachable|call stack|do not fit together|(?<!with )NaN|Cannot destructure/;

function holdsNaN(value) {
  if (typeof value === 'string') return value.includes('NaN');
  return typeof value === 'object' && value !== null ? Object.values(value).some(holdsNaN) : Number.isNaN(value);
}

function faultsOf(call, inputs) {
  return Object.entries(inputs).flatMap(([name, input]) => {
    try {
      return holdsNaN(call(input)) ? [`${name}: NaN`] : [];
    } catch ({ message }) {
      return ENGINE_FAULT.test(name.includes('NaN') ? message.replace('NaN', '') : message)
        ? [`${name}: ${message}`]
        : [];
    }
  });
}

test.each(Object.entries(ON_SERIES))('%s', (_, call) => {
  expect(holdsNaN(call(good))).toBe(false);
  expect(faultsOf(call, SERIES)).toEqual([]);
});

test.each(Object.entries(ON_EXAMPLES))('%s', (_, call) => {
  expect(holdsNaN(call(rows))).toBe(false);
  expect(faultsOf(call, EXAMPLES)).toEqual([]);
});

import * as b from 'bochner';
import { EXAMPLES, good, rows, testOddInput } from '../support/odd-input.js';

const net = b.mlp({ hiddenLayers: 2, biasStd: 0.1 });
const data = (x) => ({ x, y: good.slice(0, x?.length) });
const labelled = (x) => ({ x, labels: good.slice(0, x?.length).map((_, row) => row % 2) });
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
};

testOddInput(ON_EXAMPLES, rows, EXAMPLES);

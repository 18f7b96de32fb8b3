import * as kernels from '@bochner/kernels';
import * as numerics from '@bochner/numerics';
import { CUBIC, SQUARE } from '../work.js';

const { conv, dense, flatten, globalAvgPool, relu, serial } = kernels;
const WEIGHTS = { weightStd: Math.SQRT2, biasStd: 0.05 };
const DEEP = [53, 503, 1597];
const FITTED = [53, 307, 661];
const QUADRATURE = [13, 53, 167];

function rosenbrock(position, gradient) {
  let total = 0;
  gradient.fill(0);
  for (let i = 1; i < position.length; i++) {
    const valley = position[i] - position[i - 1] ** 2;
    total -= 100 * valley ** 2 + (1 - position[i - 1]) ** 2;
    gradient[i] -= 200 * valley;
    gradient[i - 1] += 400 * valley * position[i - 1] + 2 * (1 - position[i - 1]);
  }
  return total;
}

export default function cases({ pool, points, onPoints, after }) {
  const smooth = kernels.squaredExponential({ lengthScale: 2 });
  const noiseVariance = 0.01;
  const queries = points(211, 7);
  const gramOf = (kernel, size = 7, sizes = SQUARE) => onPoints(sizes, [size], (x) => kernel.gram(x));
  const kernelsOf = (sizes, shape, net) =>
    after(
      sizes,
      (n) => points(n, ...shape),
      (x) => net.kernels(x),
    );
  const activated = (activation, sizes = DEEP, weightStd = WEIGHTS.weightStd, hiddenLayers = 3) =>
    kernelsOf(sizes, [7], kernels.mlp({ ...WEIGHTS, weightStd, hiddenLayers, activation }));
  const onMatrix = (work) => after(CUBIC, (n) => smooth.gram(points(n, 7)), work);
  const onProcess = (work) => ({
    sizes: CUBIC,
    prepare(n) {
      const fit = onPoints([], [7], (x, y) => kernels.gpRegression(smooth, { x, y }, { noiseVariance })).prepare(n);
      return work.bind(null, fit());
    },
  });
  const labelsOf = (y) => Array.from(y.data, (value) => Number(value > -0.5) + Number(value > 0.5));
  const block = [conv(WEIGHTS), relu()];
  const head = dense(WEIGHTS);

  return {
    'squaredExponential, 1 input': gramOf(smooth, 1),
    'squaredExponential, 3,001 inputs': gramOf(kernels.squaredExponential({ lengthScale: 50 }), 3001),
    'squaredExponential, nested arrays': after(
      SQUARE,
      (n) => points(n, 101).toArray(),
      (x) => smooth.gram(x),
    ),
    'squaredExponential, two sets': onPoints(SQUARE, [7], (x) => smooth.gram(x, queries)),
    exponential: gramOf(kernels.exponential({ lengthScale: 2 })),
    'matern 5/2': gramOf(kernels.matern({ nu: 2.5, lengthScale: 2 })),
    'matern 0.8': gramOf(kernels.matern({ nu: 0.8, lengthScale: 2 }), 7, FITTED),
    rationalQuadratic: gramOf(kernels.rationalQuadratic({ alpha: 1.3, lengthScale: 2 })),
    periodic: gramOf(kernels.periodic({ period: 1.3, lengthScale: 2 }), 1),
    brownian: gramOf(kernels.brownian(), 1),
    linear: gramOf(kernels.linear({ offset: 1 })),
    polynomial: gramOf(kernels.polynomial({ degree: 3 })),
    arcCosine: gramOf(kernels.arcCosine({ depth: 2 }), 7, CUBIC),
    customKernel: gramOf(
      kernels.customKernel((a, b) => Math.cos(a[0] - b[0])),
      7,
      FITTED,
    ),
    precomputed: onMatrix((matrix) => kernels.precomputed(matrix).gram([...Array(matrix.shape[0]).keys()])),
    'kernel.plus and times': gramOf(
      smooth
        .times(kernels.matern({ lengthScale: 3 }))
        .times(2)
        .plus(kernels.linear({ offset: 1 })),
    ),
    'kernel.diagonal': onPoints([53, 10_007, 100_003], [7], (x) => kernels.polynomial({ degree: 3 }).diagonal(x)),
    'kernel.spectralDensity': after(
      [101, 1009, 10_007],
      (n) => n,
      (count) => kernels.matern({ lengthScale: 20 }).spectralDensity({ points: count }),
    ),

    'ReLU kernels, depth 100': activated('relu', DEEP, Math.SQRT2, 100),
    'erf kernels': activated('erf'),
    'gelu kernels': activated('gelu'),
    'sign kernels': activated('sign'),
    'sin kernels': activated('sin'),
    'exp kernels': activated('exp', DEEP, 0.3),
    'tanh kernels': activated('tanh', QUADRATURE),
    'tanh kernels, variance 100': activated('tanh', QUADRATURE, 10),
    "kernels of a user's SiLU": activated((x) => x / (1 + Math.exp(-x)), QUADRATURE),
    "kernels of a user's ELU, with a kink": activated(
      kernels.activation((x) => (x > 0 ? x : Math.expm1(x)), { kinks: [0] }),
      QUADRATURE,
    ),
    'residual, layerNorm and dropout': kernelsOf(
      DEEP,
      [7],
      serial(
        head,
        kernels.repeat(3, kernels.residual(kernels.layerNorm(), relu(), kernels.dropout({ keep: 0.9 }), head)),
      ),
    ),
    'conv and flatten': kernelsOf([13, 101, 317], [9, 9, 3], serial(block, block, block, flatten(), head)),
    'conv, avgPool and globalAvgPool': kernelsOf(
      [5, 17, 53],
      [10, 10, 3],
      serial(block, kernels.avgPool(), block, globalAvgPool(), head),
    ),
    selfAttention: kernelsOf([13, 53, 167], [17, 5], serial(head, relu(), kernels.selfAttention(), flatten(), head)),
    aggregate: after(
      [13, 53, 167],
      (n) => kernels.graphs(points(n, 17, 5), points(n, 17, 17)),
      (x) => serial(head, relu(), kernels.aggregate(), globalAvgPool(), head).kernels(x),
    ),

    'gpRegression and predict': onPoints(SQUARE, [7], (x, y) =>
      kernels.gpRegression(smooth, { x, y }, { noiseVariance }).predict(queries),
    ),
    'gpRegression, 101 outputs': onPoints(
      CUBIC,
      [7],
      (x, y) => kernels.gpRegression(smooth, { x, y }, { noiseVariance }).mean(queries),
      101,
    ),
    'gpRegression, fitted': onPoints(FITTED, [3], (x, y) =>
      kernels.gpRegression(kernels.squaredExponential(), { x, y }),
    ),
    'gpRegression, 5 length scales fitted': onPoints([53, 149, 307], [5], (x, y) =>
      kernels.gpRegression(kernels.matern({ lengthScale: [1, 1, 1, 1, 1] }), { x, y }, { fit: ['lengthScale'] }),
    ),
    'gpRegression, marginalised': onPoints([53, 149, 307], [3], (x, y) =>
      kernels.gpRegression(kernels.mlp(WEIGHTS).nngp, { x, y }, { marginalize: true }),
    ),
    'gpRegression, iterative': onPoints(CUBIC, [7], (x, y) =>
      kernels.gpRegression(smooth, { x, y }, { noiseVariance, solver: 'iterative' }),
    ),
    'gp.covariance': onProcess((gp) => gp.covariance(queries)),
    'gp.sample': onProcess((gp) => gp.sample(queries, { draws: 101 })),
    'gp.leaveOneOut': onProcess((gp) => gp.leaveOneOut()),
    'gp.hyperparameters': onProcess((gp) => gp.hyperparameters()),
    'gpClassification and predict': onPoints(CUBIC, [7], (x, y) =>
      kernels.gpClassification(smooth, { x, labels: labelsOf(y) }, { noiseVariance }).predict(queries),
    ),
    samplePrior: onPoints(CUBIC, [7], (x) => kernels.samplePrior(smooth, x, { draws: 101 })),

    eigenvalues: onMatrix((matrix) => kernels.eigenvalues(matrix)),
    'eigenvalues and eigenvectors': onMatrix((matrix) => numerics.symmetricEigen(numerics.blockOf(matrix))),
    'Cholesky and solves': onMatrix((matrix) => {
      const factor = numerics.copyBlock(numerics.blockOf(matrix));
      numerics.cholesky(factor);
      const half = numerics.solveTriangular(factor, numerics.blockOf(points(factor.rows, 11)));
      return numerics.solveTriangular(factor, half, { transpose: true });
    }),
    alignment: onMatrix((matrix) => kernels.alignment(matrix, pool.subarray(0, matrix.shape[0]))),
    propagate: after(
      [11, 101, 1009],
      (n) => n,
      (depth) => kernels.propagate({ weightStd: 1.5, biasStd: 0.3, depth }),
    ),
    phaseDiagram: after(
      [11, 83, 263],
      (n) => n,
      (count) => kernels.phaseDiagram({ points: count }),
    ),
    'L-BFGS': after(
      [3, 101, 1009],
      (n) => pool.slice(0, n).map((value) => 1 + 0.1 * value),
      (start) => numerics.maximize(rosenbrock, start, { tolerance: 1e-9, iterations: 1000 }),
    ),
  };
}

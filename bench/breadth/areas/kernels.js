import * as kernels from '@bochner/kernels';
import { CUBIC, SQUARE } from '../work.js';

export default function cases({ points, onPoints, after }) {
  const smooth = kernels.squaredExponential({ lengthScale: 2 });
  const noiseVariance = 0.01;

  return {
    'squaredExponential, 1 input': onPoints(SQUARE, [1], (x) => smooth.gram(x)),
    'squaredExponential, 3,001 inputs': onPoints(SQUARE, [3001], (x) => smooth.gram(x)),
    'squaredExponential, nested arrays': after(
      SQUARE,
      (n) => points(n, 101).toArray(),
      (x) => smooth.gram(x),
    ),
    'matern 5/2': onPoints(SQUARE, [7], (x) => kernels.matern({ nu: 2.5, lengthScale: 2 }).gram(x)),
    'matern 0.8': onPoints(CUBIC, [7], (x) => kernels.matern({ nu: 0.8, lengthScale: 2 }).gram(x)),
    rationalQuadratic: onPoints(SQUARE, [7], (x) => kernels.rationalQuadratic({ alpha: 1.3, lengthScale: 2 }).gram(x)),
    periodic: onPoints(SQUARE, [1], (x) => kernels.periodic({ period: 1.3, lengthScale: 2 }).gram(x)),
    polynomial: onPoints(SQUARE, [7], (x) => kernels.polynomial({ degree: 3 }).gram(x)),
    'ReLU kernels, depth 100': onPoints([53, 503, 1597], [7], (x) =>
      kernels.mlp({ hiddenLayers: 100, weightStd: Math.SQRT2, biasStd: 0.05 }).kernels(x),
    ),
    'gpRegression and predict': onPoints(SQUARE, [7], (x, y) =>
      kernels.gpRegression(smooth, { x, y }, { noiseVariance }).predict(points(211, 7)),
    ),
    'gpRegression, 101 outputs': onPoints(
      SQUARE,
      [7],
      (x, y) => kernels.gpRegression(smooth, { x, y }, { noiseVariance }).mean(points(211, 7)),
      101,
    ),
    'gpRegression, fitted': onPoints([53, 307, 661], [3], (x, y) =>
      kernels.gpRegression(kernels.squaredExponential(), { x, y }),
    ),
    eigenvalues: after(
      CUBIC,
      (n) => smooth.gram(points(n, 7)),
      (matrix) => kernels.eigenvalues(matrix),
    ),
  };
}

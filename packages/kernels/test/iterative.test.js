import { block, multiply } from '@bochner/numerics';
import {
  customKernel,
  gpClassification,
  gpRegression,
  matern,
  mlp,
  ndarray,
  random,
  squaredExponential,
} from 'bochner';
import { expect, test } from 'vitest';
import { kernelOperator } from '../dist/engine/operator.js';

const inputs = (count, size, seed) => ndarray(random(seed).normals(count * size), [count, size]);
const [x, z] = [inputs(601, 5, 1), inputs(7, 5, 2)];
const y = x.toArray().map(([a, b, c]) => [Math.sin(a) + b * c, a - b]);
const { ntk } = mlp({ hiddenLayers: 2, biasStd: 0.1 });

test.each([0, 1.6e6, 1e9])('products are those of the whole matrix when %d bytes of it are kept', (bytes) => {
  const vectors = block(601, 3, random(3).normals(1803));
  const times = kernelOperator(ntk.description, x, bytes);
  const expected = multiply(block(601, 601, ntk.gram(x).data), vectors).data;
  expect(times(vectors).data).toAgreeWith(expected, 1e-12);
  expect(times(vectors).data).toAgreeWith(expected, 1e-12);
});

test.each([
  ['an NTK', ntk, 1e-4],
  ['a smooth kernel', squaredExponential({ lengthScale: 2 }), 1e-2],
  ['a sum', matern({ nu: 1.5, lengthScale: 2 }).plus(ntk), 0.1],
])('conjugate gradients agree with Cholesky on %s', (_, kernel, noiseVariance) => {
  const [exact, iterative] = [undefined, 'iterative'].map((solver) =>
    gpRegression(kernel, { x, y }, { noiseVariance, solver }),
  );
  expect([exact.solver, exact.warnings]).toEqual(['cholesky', []]);
  expect(iterative.warnings.join()).toMatch('conjugate gradients');
  expect(iterative.mean(z).data).toAgreeWith(exact.mean(z).data, 1e-5);
  expect(iterative.predict(z).std.data).toAgreeWith(exact.predict(z).std.data, 1e-5);
  expect(iterative.covariance(z).data).toAgreeWith(exact.covariance(z).data, 1e-5);
  expect(iterative.leaveOneOut({ examples: 5 }).mean.data).toAgreeWith(
    exact.leaveOneOut({ examples: 5 }).mean.data,
    1e-4,
  );
  // The estimate's standard deviation is about 0.01 for each target.
  expect(Math.abs(iterative.logEvidence - exact.logEvidence) / (2 * 601)).toBeLessThan(0.04);
});

test('the classifier is calibrated on examples that it holds out', () => {
  const labels = y.map(([first]) => (first > 0 ? 'up' : 'down'));
  const [exact, iterative] = [undefined, 'iterative'].map((solver) =>
    gpClassification(ntk, { x, labels }, { noiseVariance: 0.01, solver }),
  );
  expect(iterative.predict(z).labels).toEqual(exact.predict(z).labels);
  expect(Math.abs(iterative.leaveOneOutAccuracy - exact.leaveOneOutAccuracy)).toBeLessThan(0.1);
  expect(iterative.leaveOneOutAccuracy).toBeLessThan(1);
});

test('equal inputs with no noise give the mean of their targets, and a kernel that is not one gives an error', () => {
  const options = { noiseVariance: 0, solver: 'iterative' };
  const gp = gpRegression(squaredExponential({ lengthScale: 1 }), { x: [0, 0, 3], y: [0, 2, 5] }, options);
  expect(gp.mean([0, 3])).toAgreeWith([1, 5], 1e-5);
  expect(gp.warnings.join()).toMatch('was added');
  expect(() => gp.hyperparameters()).toThrow('cholesky');
  const indefinite = customKernel(([a], [b]) => (a === b ? 1 : 2));
  expect(() => gpRegression(indefinite, { x: [0, 1], y: [0, 1] }, options)).toThrow('positive semi-definite');
});

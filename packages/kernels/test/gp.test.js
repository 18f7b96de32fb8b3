import * as b from 'bochner';
import { expect, test } from 'vitest';
import { normalMatrix } from '../../../test/support/matrices.js';

const source = b.random(1);
const x = Array.from({ length: 40 }, () => 100 * source.uniform());
const y = x.map((value) => Math.sin(value / 8) + 0.1 * source.normal());
const z = [10, 55.5, 120];
const mean = (values) => values.reduce((total, value) => total + value, 0) / values.length;

test('one point, for each of several outputs', () => {
  const { mean, std } = b
    .gpRegression(b.squaredExponential(), { x: [0], y: [[1, 1]] }, { noiseVariance: 0 })
    .predict([1]);
  expect(mean).toAgreeWith([0.6065307, 0.6065307], 1e-7);
  expect(std).toAgreeWith([0.7950601, 0.7950601], 1e-7);
});

test('equal inputs without noise are predicted by their mean, with a warning', () => {
  const gp = b.gpRegression(b.squaredExponential(), { x: [3, 3], y: [0, 2] }, { noiseVariance: 0 });
  expect(gp.mean([3])).toAgreeWith(1, 1e-5);
  expect(gp.warnings.join()).toContain('equal or nearly equal inputs');
});

test('the variance at a noise-free training point is zero or just above', () => {
  const { std } = b.gpRegression(b.matern({ lengthScale: 5 }), { x, y }, { noiseVariance: 0 }).predict(x);
  expect(std.every((value) => value >= 0 && value < 1e-6)).toBe(true);
});

test('a precomputed matrix is a kernel, if it is positive semi-definite', () => {
  expect(() =>
    b.precomputed([
      [1, 2],
      [2, 1],
    ]),
  ).toThrow('the eigenvalue -1');
  const kernel = b.matern({ lengthScale: 9 });
  const byIndex = b.gpRegression(
    b.precomputed(kernel.gram([...x, ...z])),
    { x: [...x.keys()], y },
    { noiseVariance: 0.01 },
  );
  expect(byIndex.mean([40, 41, 42])).toAgreeWith(b.gpRegression(kernel, { x, y }, { noiseVariance: 0.01 }).mean(z));
});

test('the defaults find the noise and the length scale, in any unit', () => {
  const gp = b.gpRegression(b.squaredExponential(), { x, y });
  expect(Math.sqrt(gp.noiseVariance)).toAgreeWith(0.1, 0.3);
  expect(gp.mean([30])).toAgreeWith(Math.sin(30 / 8), 0.2);
  expect(gp.hyperparameters().every(({ gradient }) => Math.abs(gradient) < 0.02)).toBe(true);
  const scaled = b.gpRegression(b.squaredExponential(), { x, y: y.map((value) => 1000 * value + 5e4) }).predict(z);
  expect(scaled.mean.map((value) => (value - 5e4) / 1000)).toAgreeWith(gp.mean(z), 1e-6);
  expect(scaled.std.map((value) => value / 1000)).toAgreeWith(gp.predict(z).std, 1e-6);
});

test('fitted length scales single out the input that matters, and leave the noise as noise', () => {
  for (const seed of [1, 2, 3, 4]) {
    const own = b.random(seed);
    const inputs = normalMatrix(own, 80, 5);
    const data = { x: inputs, y: inputs.map(([first]) => Math.sin(2 * first) + 0.1 * own.normal()) };
    const gp = b.gpRegression(b.matern({ lengthScale: [1, 1, 1, 1, 1] }), data, { fit: ['lengthScale'] });
    const [first, ...others] = gp.kernel.description.lengthScale;
    expect(Math.min(...others)).toBeGreaterThan(10 * first);
    expect(Math.sqrt(gp.noiseVariance) / 0.1).toAgreeWith(1, 0.35);
  }
});

test("a network's variances are fitted to a maximum of the evidence", () => {
  const data = { x: x.map((value) => value / 30 - 1.5), y };
  const fit = (kernel, names) => b.gpRegression(kernel, data, { noiseVariance: 0.01, fit: names });
  const best = fit(b.mlp({ activation: 'erf', weightStd: 2, biasStd: 1 }).nngp, ['weightVariance', 'biasVariance']);
  const [, w, bias] = best.hyperparameters().map(({ value }) => Math.sqrt(value));
  for (const [u, v] of [
    [1.1, 1],
    [0.9, 1],
    [1, 1.1],
    [1, 0.9],
  ]) {
    expect(fit(b.mlp({ activation: 'erf', weightStd: u * w, biasStd: v * bias }).nngp).logEvidence).toBeLessThan(
      best.logEvidence,
    );
  }
});

test('a marginalised length scale gives the mixture that a fine grid gives', () => {
  const data = { x: x.slice(0, 8), y: y.slice(0, 8) };
  const fits = Array.from(b.linspace(0, 5, 200), (log) => {
    const gp = b.gpRegression(b.squaredExponential({ lengthScale: Math.exp(log) }), data, { noiseVariance: 0.01 });
    return { weight: Math.exp(gp.logEvidence - 3 * log - 20 / Math.exp(log)), ...gp.predict(z) };
  });
  const average = (of) =>
    z.map(
      (_, at) =>
        fits.reduce((total, fit) => total + fit.weight * of(fit, at), 0) /
        fits.reduce((total, fit) => total + fit.weight, 0),
    );
  const centre = average((fit, at) => fit.mean[at]);
  const mixture = b.gpRegression(b.squaredExponential({ lengthScale: 10 }), data, {
    noiseVariance: 0.01,
    marginalize: { lengthScale: { shape: 3, scale: 20 } },
  });
  expect(mixture.mean(z)).toAgreeWith(centre, 0.03);
  expect(mixture.predict(z).std).toAgreeWith(
    average((fit, at) => fit.std[at] ** 2 + (fit.mean[at] - centre[at]) ** 2).map(Math.sqrt),
    0.03,
  );
  expect(mixture.covariance(z).get(1, 1)).toAgreeWith(mixture.predict(z).std[1] ** 2);
});

test('leave-one-out equals fitting without each example, with a prior mean', () => {
  const [kernel, options] = [
    b.matern({ lengthScale: 10 }),
    { noiseVariance: 0.02, priorMean: ([value]) => value / 100 },
  ];
  const { mean, std } = b.gpRegression(kernel, { x, y }, options).leaveOneOut();
  const refit = b.gpRegression(kernel, { x: x.toSpliced(7, 1), y: y.toSpliced(7, 1) }, options).predict([x[7]]);
  expect([mean[7], std[7] ** 2]).toAgreeWith([refit.mean[0], refit.std[0] ** 2 + 0.02]);
});

test('prior and posterior draws have the right moments', () => {
  const kernel = b.matern({ lengthScale: 40 });
  const gp = b.gpRegression(kernel, { x: x.slice(0, 3), y: y.slice(0, 3) }, { noiseVariance: 0.1 });
  for (const [{ values }, centre, covariance] of [
    [b.samplePrior(kernel, z, { draws: 40_000 }), [0, 0, 0], kernel.gram(z)],
    [gp.sample(z, { draws: 40_000 }), gp.mean(z), gp.covariance(z)],
  ]) {
    const rows = values.toArray();
    expect(
      z.map((_, i) => z.map((_, j) => mean(rows.map((row) => (row[i] - centre[i]) * (row[j] - centre[j]))))),
    ).toAgreeWith(covariance, 0.03);
  }
});

test("a classifier's confidence matches its accuracy", async () => {
  const { train, test: held } = await b.mnist({ trainSize: 500, testSize: 2000 });
  const { labels, probabilities } = b.gpClassification(b.mlp({ weightStd: Math.SQRT2 }).nngp, train).predict(held.x);
  const accuracy = mean(labels.map((label, index) => Number(label === held.labels[index])));
  expect(accuracy).toBeGreaterThan(0.8);
  expect(Math.abs(mean(probabilities.toArray().map((row) => Math.max(...row))) - accuracy)).toBeLessThan(0.05);
});

test("text labels work, and the paper's priors marginalise a network", () => {
  const inputs = normalMatrix(source, 60, 2);
  const classifier = b.gpClassification(
    b.mlp({ biasStd: 0.3 }).nngp,
    { x: inputs, labels: inputs.map(([u]) => (u > 0 ? 'right' : 'left')) },
    { marginalize: true },
  );
  expect(
    classifier.predict([
      [2, 0],
      [-2, 1],
    ]).labels,
  ).toEqual(['right', 'left']);
  expect(classifier.regression.hyperparameterDraws().length).toBeGreaterThan(10);
});

test('bad input gets a message that says what to do', () => {
  expect(() => b.gpRegression(b.mlp(), { x, y })).toThrow('such as net.ntk');
  expect(() => b.gpRegression(b.linear(), { x, y: [1] })).toThrow('40 examples in x but 1 in y');
  expect(() => b.gpRegression(b.linear(), { x, y }, { fit: ['period'] })).toThrow('no period to vary');
  expect(() => b.gpRegression(b.linear(), { x, y }).predict([[1, 2]])).toThrow('shape [1], got [2]');
  expect(() => b.gpClassification(b.linear(), { x: [1, 2], labels: ['a', 'a'] })).toThrow('at least two classes');
});

test('a partial leave-one-out takes each class of data that come in turns', () => {
  const inputs = Array.from({ length: 400 }, (_, index) => index);
  const gp = b.gpRegression(b.matern({ lengthScale: 3 }), { x: inputs, y: inputs }, { noiseVariance: 1 });
  const { indices } = gp.leaveOneOut({ examples: 100 });
  expect(new Set(indices).size).toBe(100);
  for (const turn of [0, 1, 2, 3]) expect(indices.filter((index) => index % 4 === turn).length).toBeGreaterThan(20);
});

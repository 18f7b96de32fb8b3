import {
  crossValidate,
  dataset,
  gpClassification,
  gpRegression,
  initialize,
  kernelFlow,
  mlp,
  moons,
  noisyFunction,
  random,
  score,
  signs,
  split,
  squaredExponential,
  trainNetwork,
} from 'bochner';
import { describe, expect, test } from 'vitest';

const pick = (scores, ...names) => names.map((name) => scores[name]);
const ramp = (length) => Array.from({ length }, (_, index) => index);

describe('scores are those of scikit-learn 1.9', () => {
  const NAMES = ['accuracy', 'balancedAccuracy', 'f1', 'auc', 'logLoss', 'brier'];

  test('for three classes, one of which is never predicted', () => {
    const first = [0.7, 0.3, 0.1, 0.3, 0.5, 0.1, 0.2, 0.3, 0.6, 0.1];
    const second = [0.2, 0.5, 0.8, 0.5, 0.4, 0.6, 0.45, 0.6, 0.1, 0.5];
    const third = [0.1, 0.2, 0.1, 0.2, 0.1, 0.3, 0.35, 0.1, 0.3, 0.4];
    const probabilities = first.map((value, row) => [value, second[row], third[row]]);
    const scores = score({ labels: [...'aabbbbcccc'] }, { probabilities });
    expect(pick(scores, ...NAMES)).toAgreeWith(
      [0.4, 0.4166666666666667, 0.3151515151515151, 0.7777777777777778, 0.9376725589471782, 0.5645],
      1e-12,
    );
    expect([...scores.confusion.data]).toEqual([1, 1, 0, 1, 3, 0, 1, 3, 0]);
    expect(scores.byClass.map((own) => pick(own, 'count', 'precision', 'recall', 'f1'))).toAgreeWith([
      [2, 0.33333333, 0.5, 0.4],
      [4, 0.42857143, 0.75, 0.54545455],
      [4, 0, 0, 0],
    ]);
  });

  test('for two classes, with a tie and a confident mistake', () => {
    const probabilities = [0.1, 0.4, 0.8, 0.4, 0, 0.7, 0.9].map((value) => [1 - value, value]);
    expect(pick(score({ labels: [0, 1, 1, 0, 1, 0, 1] }, { probabilities }), ...NAMES)).toAgreeWith(
      [0.5714285714285714, 0.5833333333333333, 0.5714285714285714, 0.625, 5.586943875959014, 0.2957142857142857],
      1e-12,
    );
  });

  test('for a predicted label that never occurs', () => {
    expect(pick(score({ labels: [1, 1, 2, 2] }, [1, 3, 2, 1]), 'balancedAccuracy', 'f1')).toAgreeWith([
      0.5, 0.38888888888888884,
    ]);
  });

  test('for two outputs', () => {
    const rows = (...values) => [0, 2, 4].map((at) => values.slice(at, at + 2));
    expect(
      pick(score({ y: rows(0.5, 1, -1, 1, 7, -6) }, rows(0, 2, -1, 2, 8, -5)), 'mse', 'rmse', 'mae', 'r2'),
    ).toAgreeWith([0.7083333333333334, 0.8227486121839513, 0.75, 0.9368005266622779], 1e-12);
  });
});

describe('score', () => {
  test('leaves out what is undefined', () => {
    expect(score({ y: [2, 2] }, [1, 3])).toMatchObject({ mse: 1, r2: undefined });
    expect(score({ labels: ['a'], classes: ['a', 'b'] }, { probabilities: [[0.9, 0.1]] }).auc).toBeUndefined();
  });

  test("matches a model's columns to the classes by label", () => {
    const model = { classes: ['c', 'a'], predict: () => ({ probabilities: [[0.25, 0.75]] }) };
    expect(score({ x: [0], labels: ['a'], classes: ['a', 'b'] }, model)).toMatchObject({
      accuracy: 1,
      logLoss: -Math.log(0.75),
    });
  });

  test('takes a fitted model or its prediction alike', () => {
    const { train, test: held } = split(moons());
    const classifier = gpClassification(squaredExponential(), train);
    expect(score(held, classifier)).toEqual(score(held, classifier.predict(held.x)));
    expect(score(held, classifier).accuracy).toBeGreaterThan(0.95);
  });

  test.each([
    [{ labels: [0, 1] }, [0.2, 0.9], '0.2 is no label like the classes'],
    [{ labels: [0, 1] }, ['0', '1'], "'0' is no label like the classes"],
    [{ labels: [0, 1] }, [0], 'each of the 2 examples, got 1'],
    [{ labels: [0], classes: [0, 1] }, { probabilities: [[2, 1]] }, 'sum to 1'],
    [{ y: [1, 2] }, { mean: [1, 2, 3] }, 'must have the shape [2, 1]'],
    [{ y: [1, 2] }, [1, NaN], 'must be a finite number'],
    [{ y: [1, 2] }, { labels: [1, 2] }, 'the data have no labels'],
    [{ y: [1, 2] }, Promise.resolve(), 'is an await missing?'],
  ])('refuses a prediction that does not fit (%#)', (truth, prediction, cause) => {
    expect(() => score(truth, prediction)).toThrow(cause);
  });
});

describe('crossValidate', () => {
  test('leaving out each example agrees with the closed form', () => {
    const data = noisyFunction(Math.sin, { size: 15 });
    const fit = (train) => gpRegression(squaredExponential(), train, { noiseVariance: 0.01 });
    const { heldOut, mse, folds } = crossValidate(data, fit, { folds: 'each' });
    const { mean } = fit(data).leaveOneOut();
    expect(heldOut.mean).toAgreeWith(mean);
    expect([folds.length, mse]).toAgreeWith([15, score(data, mean).mse]);
  });

  test('is not fooled by labels that only name the group, unless groups are ignored', () => {
    const source = random(3);
    const people = ramp(60).map(() => ({ centre: source.normals(8), label: source.uniform() < 0.5 ? 'ill' : 'well' }));
    const groups = ramp(300).map((row) => row % 60);
    const data = dataset({
      x: groups.map((person) => people[person].centre.map((value) => value + 0.1 * source.normal())),
      labels: groups.map((person) => people[person].label),
      groups,
    });
    const fit = (train) => gpClassification(squaredExponential({ lengthScale: 2 }), train, { noiseVariance: 0.01 });
    const [honest, leaky] = [false, true].map((ignoreGroups) => crossValidate(data, fit, { ignoreGroups }));
    expect(honest).toMatchObject({ grouped: true, count: 300, warnings: [] });
    expect(honest.accuracy).toBeLessThan(0.65);
    expect(honest.folds.map((fold) => fold.groups.length)).toEqual([12, 12, 12, 12, 12]);
    expect(leaky.accuracy).toBeGreaterThan(0.98);
    expect(leaky.warnings).toEqual([expect.stringContaining('on both sides')]);
  });

  test('scales each fold by its own training part', () => {
    const sameAgain = () => (x) => x;
    const { heldOut } = crossValidate({ x: [0, 1, 4], y: [0, 0, 1] }, sameAgain, { folds: 'each', scale: 'range' });
    expect(heldOut.mean).toAgreeWith([-1 / 3, 1 / 4, 4]);
  });

  test('says which split failed, and why it may have', () => {
    const data = { x: [1, 2, 3, 4], labels: [...'aabb'], groups: [1, 1, 2, 2] };
    expect(() => crossValidate(data, (train) => gpClassification(squaredExponential(), train), { folds: 2 })).toThrow(
      /failed in split 1 of 2. The class 'a' is tested, but has no training example. .*at least two classes/,
    );
    expect(() => crossValidate(data, () => 0.9, { folds: 2 })).toThrow('fit must return a model');
  });
});

test('a flow is scored at its last time, and a training run by its network', () => {
  const { train, test: held } = signs();
  const net = mlp({ hiddenLayers: 1, outputs: 2, biasStd: 1 });
  const flow = kernelFlow(net.ntk, train, { test: held, times: [0, Infinity] });
  expect(score(held, flow)).toEqual(score(held, { mean: flow.testOutputs.toArray()[1] }));
  const run = trainNetwork(initialize(net, { inputShape: [1], width: 4 }), train, { steps: 2 });
  expect(score(held, run)).toEqual(score(held, run.network));
});

test('a model may write the predictions of every split into one array', () => {
  const x = Array.from({ length: 20 }, (_, row) => row);
  const [values, labels] = [new Float64Array(4), []];
  const copying = (into) => () => (inputs) => Object.assign(into, inputs.data);
  const { heldOut } = crossValidate({ x, y: x }, copying(values));
  expect([...heldOut.mean.data]).toEqual([...heldOut.rows]);
  const bits = x.map((row) => row % 2);
  expect(crossValidate({ x: bits, labels: bits }, copying(labels), { method: 'random' }).accuracy).toBe(1);
});

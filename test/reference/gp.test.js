import * as bochner from 'bochner';
import { expect, test } from 'vitest';
import { load } from './cases.js';

const { datasets, cases } = load('gp');

for (const {
  id,
  dataset,
  kernel: { type, ...options },
  noiseVariance,
  expected,
} of cases) {
  test(id, () => {
    const { xTrain, yTrain, xTest } = datasets[dataset];
    const kernel = bochner[type](options);
    const gp = bochner.gpRegression(kernel, { x: xTrain, y: yTrain }, { noiseVariance });
    expect(kernel.gram(xTrain)).toAgreeWith(expected.kTrainTrain);
    expect(kernel.gram(xTest, xTrain)).toAgreeWith(expected.kTestTrain);
    expect(gp.mean(xTest)).toAgreeWith(expected.mean);
    expect(gp.covariance(xTest)).toAgreeWith(expected.cov);
    expect(gp.predict(xTest).std.map((std) => std * std)).toAgreeWith(expected.cov.map((row, index) => row[index]));
    expect(gp.logEvidence).toAgreeWith(expected.logMarginalLikelihood);
    if (expected.gradient)
      expect(
        gp
          .hyperparameters()
          .filter(({ name }) => name !== 'amplitude')
          .map(({ gradient }) => gradient),
      ).toAgreeWith(expected.gradient);
  });
}

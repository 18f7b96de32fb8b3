import * as data from '@bochner/datasets/portable';
import { ndarray } from '@bochner/numerics';
import { LONG } from '../work.js';

const ROWS = [307, 30_011, 300_007];
const [FEATURES, CLASSES, GROUP_SIZE] = [19, 3, 23];

export default function cases({ pool, points, after }) {
  const labelsOf = (n, from = 0) => Array.from(pool.subarray(from, from + n), (draw) => +(draw > 0) + +(draw > 1));
  const labelled = (n) => ({ x: points(n, FEATURES), labels: labelsOf(n) });
  const plain = (n) => data.dataset(labelled(n));
  const grouped = (n) =>
    data.dataset({ ...labelled(n), groups: Array.from({ length: n }, (_, row) => Math.floor(row / GROUP_SIZE)) });
  const probabilities = (n) => {
    const weights = pool.slice(n, n + n * CLASSES).map(Math.exp);
    const total = (at) => weights[at] + weights[at + 1] + weights[at + 2];
    return ndarray(
      weights.map((weight, at) => weight / total(at - (at % CLASSES))),
      [n, CLASSES],
    );
  };
  const bySize = (work) => after(LONG, (n) => n, work);

  return {
    moons: bySize((size) => data.moons({ size })),
    signs: bySize((size) => data.signs({ trainSize: size, testSize: size })),
    noisyFunction: bySize((size) => data.noisyFunction(Math.sin, { size })),
    tones: bySize((length) => data.tones({ periods: [7.3, 31, 211], length })),
    exponentialProcess: bySize((length) => data.exponentialProcess({ noiseStd: 0.3 }).simulate({ length })),
    dataset: after(ROWS, labelled, data.dataset),
    'split, at random': after(ROWS, plain, (whole) => data.split(whole, { method: 'random' })),
    'split, stratified': after(ROWS, plain, data.split),
    'split, by groups': after(ROWS, grouped, data.split),
    splits: after(ROWS, plain, data.splits),
    fitScaling: after(ROWS, (n) => points(n, FEATURES), data.fitScaling),
    applyScaling: after(
      ROWS,
      (n) => [points(n, FEATURES), data.fitScaling(points(n, FEATURES))],
      ([x, scaling]) => data.applyScaling(x, scaling),
    ),
    'score, of labels': after(
      ROWS,
      (n) => [{ labels: labelsOf(n) }, labelsOf(n, n)],
      ([test, answer]) => data.score(test, answer),
    ),
    'score, of probabilities': after(
      ROWS,
      (n) => [{ labels: labelsOf(n) }, { probabilities: probabilities(n) }],
      ([test, answer]) => data.score(test, answer),
    ),
    'score, of values': after(
      ROWS,
      (n) => [{ y: pool.subarray(0, n) }, pool.subarray(n, 2 * n)],
      ([test, answer]) => data.score(test, answer),
    ),
    // The model costs nothing, so that this times the folds, the scaling and the scores.
    crossValidate: after(ROWS, plain, (whole) =>
      data.crossValidate(whole, () => (x) => new Array(x.shape[0]).fill(0), { scale: 'standard' }),
    ),
  };
}

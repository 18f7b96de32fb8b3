// Small made-up problems whose answer is known.
import { describe, is, linspace, random, readOptions, tabulate } from '@bochner/numerics';
import { dataset, type Dataset, type LabelledDataset } from '../dataset.js';

const isSize = is.integer(2, 1e7);
const isRange = is.satisfying<readonly [number, number]>(
  'a pair [low, high] with low < high',
  (pair) => Array.isArray(pair) && pair.length === 2 && pair.every(Number.isFinite) && pair[0] < pair[1],
);

export interface SignsOptions {
  /** Evenly spaced from −π to π. Default 10. */
  trainSize?: number;
  /** Drawn uniformly from that range. Default 5. */
  testSize?: number;
  seed?: number;
}

/** The sign of a number, as the labels −1 and 1. Zero counts as positive. */
export function signs(options: SignsOptions = {}): { train: LabelledDataset; test: LabelledDataset } {
  const { trainSize, testSize, seed } = readOptions('signs', options, {
    trainSize: isSize.or(10),
    testSize: is.integer(1, 1e7).or(5),
    seed: is.seed,
  });
  const source = random(seed);
  const labelled = (x: Float64Array) =>
    dataset({ x, labels: Array.from(x, (value) => (value < 0 ? -1 : 1)), classes: [-1, 1] });
  return {
    train: labelled(linspace(-Math.PI, Math.PI, trainSize)),
    test: labelled(tabulate(testSize, () => Math.PI * (2 * source.uniform() - 1))),
  };
}

export interface NoisyFunctionOptions {
  /** Default 30. */
  size?: number;
  /** The inputs are uniform on it. Default [−3, 3]. */
  range?: readonly [number, number];
  /** The standard deviation of the Gaussian noise. Default 0.1. */
  noise?: number;
  seed?: number;
}

/** A regression problem: the values of `f` at random inputs, with noise. */
export function noisyFunction(f: (x: number) => number, options: NoisyFunctionOptions = {}): Dataset {
  if (typeof f !== 'function') throw new TypeError(`noisyFunction: expected a function, got ${describe(f)}.`);
  const { size, range, noise, seed } = readOptions('noisyFunction', options, {
    size: isSize.or(30),
    range: isRange.or([-3, 3]),
    noise: is.nonNegative.or(0.1),
    seed: is.seed,
  });
  const source = random(seed);
  const x = tabulate(size, () => range[0] + (range[1] - range[0]) * source.uniform());
  const y = x.map((input) => {
    const value = f(input);
    if (Number.isFinite(value)) return value + noise * source.normal();
    throw new RangeError(`noisyFunction: f(${input}) must be a finite number, got ${describe(value)}.`);
  });
  return dataset({ x, y });
}

/** Two interlocking half circles in the plane, labelled 0 and 1. The defaults are `size` 200 and `noise` 0.1. */
export function moons(options: { size?: number; noise?: number; seed?: number } = {}): LabelledDataset {
  const { size, noise, seed } = readOptions('moons', options, {
    size: isSize.or(200),
    noise: is.nonNegative.or(0.1),
    seed: is.seed,
  });
  const source = random(seed);
  const labels = Array.from({ length: size }, (_, index) => index % 2);
  const x = labels.map((label) => {
    const angle = Math.PI * source.uniform();
    const point = label === 0 ? [Math.cos(angle), Math.sin(angle)] : [1 - Math.cos(angle), 0.5 - Math.sin(angle)];
    return point.map((value) => value + noise * source.normal());
  });
  return dataset({ x, labels });
}

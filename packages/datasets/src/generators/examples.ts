// Small made-up problems whose answer is known.
import { describe, is, linspace, NDArray, random, readOptions, zeros } from '@bochner/numerics';
import { type Dataset, type LabeledDataset, ofFiniteParts, toDataset } from '../dataset.js';
import { isScale } from './processes.js';

const isSize = is.integer(2, 1e7);
const isRange = is.satisfying<readonly [number, number]>(
  'a pair [low, high] with low < high',
  (pair) =>
    Array.isArray(pair) &&
    pair.length === 2 &&
    pair.every(Number.isFinite) &&
    pair[0] < pair[1] &&
    pair[1] - pair[0] < Infinity,
);

function labelledBySign(x: Float64Array): LabeledDataset {
  const labels = new Array<number>(x.length);
  for (let row = 0; row < x.length; row++) labels[row] = 1 - 2 * Number(x[row] < 0);
  return ofFiniteParts('signs', { x: new NDArray(x, [x.length, 1]), labels, classes: [-1, 1] }) as LabeledDataset;
}

/** The sizes of the two parts of `signs`. */
export interface SignsOptions {
  /** Evenly spaced from −π to π. Default 10. */
  trainSize?: number;
  /** Drawn uniformly from that range. Default 5. */
  testSize?: number;
  seed?: number;
}

/** The sign of a number, as the labels −1 and 1. Zero counts as positive. */
export function signs(options: SignsOptions = {}): { train: LabeledDataset; test: LabeledDataset } {
  const { trainSize, testSize, seed } = readOptions('signs', options, {
    trainSize: isSize.or(10),
    testSize: is.integer(1, 1e7).or(5),
    seed: is.seed,
  });
  const drawn = random(seed).uniforms(testSize);
  for (let row = 0; row < testSize; row++) drawn[row] = Math.PI * (2 * drawn[row] - 1);
  return { train: labelledBySign(linspace(-Math.PI, Math.PI, trainSize)), test: labelledBySign(drawn) };
}

/** The inputs and the noise of `noisyFunction`. */
export interface NoisyFunctionOptions {
  /** Default 30. */
  size?: number;
  /** The inputs are uniform on it. Default [−3, 3]. */
  range?: readonly [number, number];
  /** The standard deviation of the Gaussian noise. Default 0.1. */
  noiseStd?: number;
  seed?: number;
}

/** A regression problem: the values of `f` at random inputs, with noise. */
export function noisyFunction(f: (x: number) => number, options: NoisyFunctionOptions = {}): Dataset {
  if (typeof f !== 'function') throw new TypeError(`noisyFunction: expected a function, got ${describe(f)}.`);
  const { size, range, noiseStd, seed } = readOptions('noisyFunction', options, {
    size: isSize.or(30),
    range: isRange.or([-3, 3]),
    noiseStd: isScale.or(0.1),
    seed: is.seed,
  });
  const source = random(seed);
  const [x, y, [low, high]] = [source.uniforms(size), source.normals(size), range];
  for (let row = 0; row < size; row++) {
    const value = f((x[row] = low + (high - low) * x[row]));
    if (!Number.isFinite(value))
      throw new RangeError(`noisyFunction: f(${x[row]}) must be a finite number, got ${describe(value)}.`);
    y[row] = value + noiseStd * y[row];
  }
  return toDataset('noisyFunction', { x, y });
}

/** Two interlocking half circles in the plane, labelled 0 and 1. The defaults are `size` 200 and `noiseStd` 0.1. */
export function moons(options: { size?: number; noiseStd?: number; seed?: number } = {}): LabeledDataset {
  const { size, noiseStd, seed } = readOptions('moons', options, {
    size: isSize.or(200),
    noiseStd: isScale.or(0.1),
    seed: is.seed,
  });
  const source = random(seed);
  const [x, labels] = [zeros([size, 2]), new Array<number>(size)];
  for (let row = 0; row < size; row++) {
    const label = (labels[row] = row % 2);
    const angle = Math.PI * source.uniform();
    x.data[2 * row] = label + (1 - 2 * label) * Math.cos(angle) + noiseStd * source.normal();
    x.data[2 * row + 1] = label / 2 + (1 - 2 * label) * Math.sin(angle) + noiseStd * source.normal();
  }
  return ofFiniteParts('moons', { x, labels, classes: [0, 1] }) as LabeledDataset;
}

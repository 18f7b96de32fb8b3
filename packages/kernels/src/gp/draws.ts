import {
  type ArrayInput,
  block,
  type Block,
  blockOf,
  type Examples,
  is,
  mean,
  multiply,
  NDArray,
  type Random,
  random,
  readOptions,
  type Result,
  resultOf,
  rowOf,
  toExamples,
} from '@bochner/numerics';
import { type Kernel, requireKernel } from '../kernel.js';
import { factorWithJitter } from './factor.js';

/** Functions drawn from a Gaussian process, at the inputs `x`. */
export interface FunctionDraws extends Result<'functionDraws'> {
  name: string;
  x: Examples;
  /** Of shape [draws, inputs], or [draws, inputs, outputs] for several outputs. */
  values: NDArray;
}

/** The options of `samplePrior` and `GaussianProcess.sample`. */
export interface DrawOptions {
  /** Default 5, and at most 10⁶. */
  draws?: number;
  /** Default 0. */
  seed?: number;
}

const MOST_VALUES = 2e8;

export const DRAW_RULES = { draws: is.integer(1, 1e6).or(5), seed: is.seed };

export function requireDraws(caller: string, draws: number, values: number): void {
  if (draws * values > MOST_VALUES)
    throw new RangeError(
      `${caller}: ${draws} draws of ${values} values exceed the limit of ${MOST_VALUES}. Ask for fewer.`,
    );
}

/** `count` normal vectors of mean zero, as rows. `scale` is the size of the prior variances, which rounding is measured against. */
export function normalRows(covariance: () => Block, count: number, source: Random, scale: number): Block {
  if (scale === 0) return block(count, covariance().rows);
  const { factor } = factorWithJitter('sample', covariance, 0, scale);
  for (let row = 0; row < factor.rows; row++) rowOf(factor, row).fill(0, row + 1);
  return multiply(block(count, factor.rows, source.normals(count * factor.rows)), factor, { transposeB: true });
}

/** Functions drawn from the Gaussian process of mean zero whose covariance is `kernel`, at the given inputs. */
export function samplePrior(kernel: Kernel, inputs: ArrayInput, options: DrawOptions = {}): FunctionDraws {
  const { draws, seed } = readOptions('samplePrior', options, DRAW_RULES);
  const x = toExamples('samplePrior: x', inputs);
  requireKernel('samplePrior', kernel);
  requireDraws('samplePrior', draws, x.shape[0]);
  const { data } = normalRows(() => blockOf(kernel.gram(x)), draws, random(seed), mean(kernel.diagonal(x)));
  return { ...resultOf('functionDraws'), name: kernel.name, x, values: new NDArray(data, [draws, x.shape[0]]) };
}

import {
  type ArrayInput,
  block,
  type Block,
  blockOf,
  copyBlock,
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

export interface DrawOptions {
  /** Default 5. */
  draws?: number;
  seed?: number;
}

export const DRAW_RULES = { draws: is.integer(1, 1e6).or(5), seed: is.seed };

/** `count` normal vectors of mean zero, as rows. `scale` is the size of the variances that rounding is measured against. */
export function normalRows(covariance: Block, scale: number, count: number, source: Random): Block {
  const { factor } = factorWithJitter('sample', () => copyBlock(covariance), 0, scale);
  for (let row = 0; row < factor.rows; row++) rowOf(factor, row).fill(0, row + 1);
  return multiply(block(count, factor.rows, source.normals(count * factor.rows)), factor, { transposeB: true });
}

/** Functions drawn from the Gaussian process of mean zero whose covariance is `kernel`. */
export function samplePrior(kernel: Kernel, inputs: ArrayInput, options: DrawOptions = {}): FunctionDraws {
  const { draws, seed } = readOptions('samplePrior', options, DRAW_RULES);
  const x = toExamples('samplePrior: x', inputs);
  const { data } = normalRows(
    blockOf(requireKernel('samplePrior', kernel).gram(x)),
    mean(kernel.diagonal(x)) || 1,
    draws,
    random(seed),
  );
  return { ...resultOf('functionDraws'), name: kernel.name, x, values: new NDArray(data, [draws, x.shape[0]]) };
}

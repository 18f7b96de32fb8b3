import { allocateShared } from '../arrays/allocate.js';
import { type ArrayInput, toFiniteVector } from '../arrays/convert.js';
import { NDArray } from '../arrays/ndarray.js';
import { block, rowOf } from '../linalg/block.js';
import { transpose } from '../linalg/transpose.js';
import type { Differentiable } from '../optimize.js';
import { describe, is, readOptions } from '../options.js';
import { random } from '../random.js';
import { type Result, resultOf } from '../result.js';
import { sampleChain, type Target, type Tuning } from './chain.js';
import { type Convergence, convergence } from './convergence.js';

/** The options of the No-U-Turn sampler. */
export interface SamplerOptions {
  /** Over all chains together. Default 4,000. */
  draws?: number;
  /** Default 4. */
  chains?: number;
  /** Transitions of each chain that only tune it. Default 1,000. */
  warmup?: number;
  /** Raise it against divergences. Default 0.85. */
  targetAcceptance?: number;
  /** Default 0. */
  seed?: number;
}

export const SAMPLER_RULES = {
  draws: is.integer(100, 1e6).or(4000),
  chains: is.integer(1, 16).or(4),
  warmup: is.integer(0, 1e6).or(1000),
  targetAcceptance: is.probability.or(0.85),
  seed: is.seed,
};

/** The worst figures over all parameters, and those of each. R-hat should be at most 1.01, with no divergences. */
export interface Diagnostics {
  maxRhat: number;
  minEssBulk: number;
  minEssTail: number;
  divergences: number;
  parameters: (Convergence & { name: string })[];
}

/** The draws of a sampler. A run that cannot be trusted has warnings. */
export interface Chains extends Result<'chains'> {
  /** Of shape [chains, draws of each, parameters]. */
  draws: NDArray;
  diagnostics: Diagnostics;
}

/** Room for all chains, which threads can fill. */
export interface Run extends Tuning {
  seed: number;
  chains: number;
  length: number;
  size: number;
  positions: Float64Array;
  trouble: Float64Array;
}

export function createRun({ draws, chains, ...tuning }: Required<SamplerOptions>, size: number): Run {
  const length = Math.ceil(draws / chains);
  return {
    ...tuning,
    chains,
    length,
    size,
    positions: allocateShared(chains * length * size),
    trouble: allocateShared(2 * chains),
  };
}

export function runChain(target: Target, run: Run, chain: number): void {
  const { length, size, positions, seed } = run;
  run.trouble.set(
    sampleChain(target, run, random(seed, chain + 1), block(length, size, positions.subarray(chain * length * size))),
    2 * chain,
  );
}

const MAX_RHAT = 1.01;
const MIN_ESS_PER_CHAIN = 100;

/** Judges a finished run by `draws`, one a row, which may be a transform of its positions. */
export function judgeRun({ chains, length, trouble }: Run, draws: Float64Array, names: readonly string[]): Chains {
  const byParameter = transpose(block(chains * length, names.length, draws));
  const parameters = names.map((name, index) => ({
    name,
    ...convergence(block(chains, length, rowOf(byParameter, index))),
  }));
  const column = (field: keyof Convergence): number[] => parameters.map((parameter) => parameter[field]);
  const [divergences, saturations] = [0, 1].map((kind) =>
    trouble.reduce((total, count, index) => (index % 2 === kind ? total + count : total), 0),
  );
  const diagnostics = {
    maxRhat: Math.max(...column('rhat')),
    minEssBulk: Math.min(...column('essBulk')),
    minEssTail: Math.min(...column('essTail')),
    divergences,
    parameters,
  };
  const ess = Math.min(diagnostics.minEssBulk, diagnostics.minEssTail);
  const warnings = [
    !(diagnostics.maxRhat <= MAX_RHAT) &&
      `The chains disagree: R-hat is ${diagnostics.maxRhat.toFixed(3)}, above ${MAX_RHAT}. Take more draws and warm-up, or a simpler model.`,
    ess < MIN_ESS_PER_CHAIN * chains && `Only ${Math.round(ess)} draws are effectively independent. Take more.`,
    divergences > 0 &&
      `${divergences} transitions diverged, so part of the posterior may be missing. Raise targetAcceptance, or simplify the model.`,
    saturations > 0.1 * chains * length && `${saturations} trajectories were cut short. The posterior is badly scaled.`,
  ].filter((warning) => typeof warning === 'string');
  return { ...resultOf('chains', warnings), draws: new NDArray(draws, [chains, length, names.length]), diagnostics };
}

// The metric is a dense matrix, and each step multiplies by it twice.
const MAX_PARAMETERS = 2000;

function requireGradient(logDensity: Differentiable, initial: Float64Array): void {
  const gradient = new Float64Array(initial.length).fill(NaN);
  const value = logDensity(initial.slice(), gradient);
  if (!Number.isFinite(value))
    throw new RangeError(
      `nuts: the sampler cannot start, since the log density at the initial point is ${describe(value)}.`,
    );
  const unset = gradient.findIndex((slope) => !Number.isFinite(slope));
  if (unset >= 0)
    throw new RangeError(`nuts: logDensity(position, gradient) must set gradient[${unset}] to a finite number.`);
}

/**
 * Samples any density by the multinomial No-U-Turn sampler, adapting its step and a dense metric.
 * `logDensity(position, gradient)` returns the log density up to a constant, and writes every entry of its gradient.
 * `initial` is a point of high density, with at most 2,000 parameters. Transform any that have bounds.
 */
export function nuts(
  logDensity: Differentiable,
  options: SamplerOptions & { initial: ArrayInput; names?: readonly string[] },
): Chains {
  const {
    initial: given,
    names,
    ...settings
  } = readOptions('nuts', options, {
    ...SAMPLER_RULES,
    initial: is.any<ArrayInput>('a starting point').needed(),
    names: is.listOf(is.text),
  });
  if (typeof logDensity !== 'function')
    throw new TypeError(`nuts: expected a function that gives the log density, got ${describe(logDensity)}.`);
  const initial = toFiniteVector('nuts: initial', given).slice();
  if (initial.length > MAX_PARAMETERS)
    throw new RangeError(`nuts: the limit is ${MAX_PARAMETERS} parameters, got ${initial.length}.`);
  requireGradient(logDensity, initial);
  if (names && names.length !== initial.length)
    throw new RangeError(`nuts: expected ${initial.length} names, got ${names.length}.`);
  const run = createRun(settings, initial.length);
  for (let chain = 0; chain < run.chains; chain++) runChain({ logDensity, initial }, run, chain);
  return judgeRun(run, run.positions, names ?? Array.from(initial, (_, index) => `x[${index}]`));
}

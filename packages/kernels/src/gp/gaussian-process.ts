import {
  addScaled,
  type ArrayInput,
  block,
  type Block,
  blockOf,
  copyBlock,
  type Examples,
  is,
  mean,
  multiplyByTranspose,
  NDArray,
  pickRows,
  random,
  readOptions,
  type Result,
  resultOf,
  rowOf,
  rowsOf,
  spreadOver,
  tabulate,
  toExamples,
  transpose,
  withProgress,
  zeros,
} from '@bochner/numerics';
import type { Kernel } from '../kernel.js';
import {
  type Conditioned,
  covarianceAt,
  DIFFERENCES,
  evidenceGradient,
  leftOut,
  predictAt,
  varianceAt,
} from './conditioning.js';
import { DRAW_RULES, type DrawOptions, type FunctionDraws, normalRows, requireDraws } from './draws.js';
import { type HyperparameterName, hyperparametersOf, type Model } from './hyperparameters.js';

/** The prior mean of each output: constants, or a function of one flattened example. */
export type PriorMean = Float64Array | ((example: Float64Array) => ArrayLike<number>);

export type SolverName = 'cholesky' | 'iterative';

export interface Member extends Conditioned {
  share: number;
}

export interface Fields {
  x: Examples;
  y: NDArray;
  isVector: boolean;
  priorMean: PriorMean;
  members: Member[];
  /** The most probable model. */
  mode: Pick<Conditioned, 'kernel' | 'amplitude' | 'noiseVariance' | 'logEvidence'>;
  warnings: string[];
}

/** All that determines a fit. The factors, which are large, follow from it. */
export interface ProcessRecipe extends Omit<Fields, 'members' | 'mode'>, Model {
  members: (Model & { share: number })[];
  /** Left out, it is chosen by the memory. */
  solver?: SolverName;
}

// Test inputs are taken in parts whose kernel has about this many entries.
const PART_ENTRIES = 2 ** 24;

export function priorMeans(priorMean: PriorMean, x: Examples, outputs: number): Block {
  const [inputs, means] = [blockOf(x), block(x.shape[0], outputs)];
  if (typeof priorMean === 'function')
    for (let row = 0; row < means.rows; row++) means.data.set(priorMean(rowOf(inputs, row)), row * outputs);
  else if (priorMean.some(Boolean))
    for (let at = 0; at < means.data.length;)
      for (let output = 0; output < outputs;) means.data[at++] = priorMean[output++];
  return means;
}

/** The mean and the variance, entry by entry, of a mixture whose members have one variance for each row. */
function mixed(
  shares: number[],
  means: Block[],
  variances?: Float64Array[],
): { mean: Float64Array; variance: Float64Array } {
  const { columns } = means[0];
  const centre = new Float64Array(means[0].data.length);
  means.forEach(({ data }, member) => addScaled(centre, shares[member], data));
  const variance = new Float64Array(centre.length);
  variances?.forEach((own, member) => {
    const [share, { data }] = [shares[member], means[member]];
    for (let row = 0, at = 0; row < own.length; row++)
      for (const end = at + columns; at < end; at++) variance[at] += share * (own[row] + (data[at] - centre[at]) ** 2);
  });
  return { mean: centre, variance };
}

/**
 * A Gaussian process conditioned on data, or a mixture of them over their hyperparameters. Values come as `Float64Array`
 * if the targets were a plain list of numbers, and otherwise as an `NDArray` with one example a row.
 */
export class GaussianProcess<
  Values extends Float64Array | NDArray = Float64Array | NDArray,
> implements Result<'gaussianProcess'> {
  readonly kind = 'gaussianProcess';
  readonly version = 1;
  readonly warnings: readonly string[];
  readonly x: Examples;
  /** Of shape [examples, outputs]. */
  readonly y: NDArray;
  /** With its fitted values. The prior covariance is `amplitude` times it. Of a mixture, these four are those of the mode. */
  readonly kernel: Kernel;
  readonly amplitude: number;
  readonly noiseVariance: number;
  /** The iterative solver estimates it. */
  readonly logEvidence: number;
  readonly solver: SolverName;
  readonly #isVector: boolean;
  readonly #priorMean: PriorMean;
  readonly #members: Member[];
  readonly #shares: number[];

  /** @internal */
  constructor({ x, y, isVector, priorMean, members, mode, warnings }: Fields) {
    [this.x, this.y, this.warnings] = [x, y, warnings];
    this.solver = members[0].factor ? 'cholesky' : 'iterative';
    ({
      kernel: this.kernel,
      amplitude: this.amplitude,
      noiseVariance: this.noiseVariance,
      logEvidence: this.logEvidence,
    } = mode);
    [this.#isVector, this.#priorMean, this.#members, this.#shares] = [
      isVector,
      priorMean,
      members,
      members.map(({ share }) => share),
    ];
  }

  /** What `save` stores. @internal */
  static recipeOf(process: GaussianProcess): ProcessRecipe {
    const modelOf = ({ kernel, amplitude, noiseVariance }: Model): Model => ({ kernel, amplitude, noiseVariance });
    return {
      ...modelOf(process),
      x: process.x,
      y: process.y,
      isVector: process.#isVector,
      priorMean: process.#priorMean,
      members: process.#members.map((member) => ({ ...modelOf(member), share: member.share })),
      warnings: [...process.warnings],
      // A machine with less memory may need the iterative solver.
      solver: process.solver === 'iterative' ? process.solver : undefined,
    };
  }

  /** Some training targets as predicted without them: each from all the others, or for the iterative solver all from the rest. @internal */
  static validation(process: GaussianProcess, examples: number): { indices: Float64Array; mean: Block } {
    const isIterative = process.solver === 'iterative';
    const [count] = process.x.shape;
    const indices = spreadOver(count, isIterative ? Math.min(examples, Math.ceil(count / 10)) : examples);
    const errors = process.#members.map((member) => member.heldOutErrors?.(indices) ?? leftOut(member, indices).errors);
    const predicted = blockOf(pickRows(process.y, indices));
    addScaled(predicted.data, -1, mixed(process.#shares, errors).mean);
    return { indices, mean: predicted };
  }

  #shaped(values: Float64Array): Values {
    return (
      this.#isVector ? values : new NDArray(values, [values.length / this.y.shape[1], this.y.shape[1]])
    ) as Values;
  }

  #inputs(caller: string, input: ArrayInput): Examples {
    const z = toExamples(`${caller}: z`, input);
    const [expected, given] = [this.x, z].map(({ shape }) => shape.slice(1).join(', '));
    if (expected === given) return z;
    throw new RangeError(
      `${caller}: the training examples have the shape [${expected}], got [${given}]. Give one example a row.`,
    );
  }

  #moments(z: Examples, withVariance: boolean): { mean: Float64Array; variance: Float64Array } {
    const [count, outputs] = [z.shape[0], this.y.shape[1]];
    const whole = { mean: priorMeans(this.#priorMean, z, outputs).data, variance: new Float64Array(count * outputs) };
    const step = Math.max(1000, Math.floor(PART_ENTRIES / this.x.shape[0]));
    withProgress('Predicting', (report) => {
      for (let first = 0; first < count; first += step) {
        report(first / count);
        const part = count <= step ? z : z.pick(tabulate(Math.min(step, count - first), (index) => first + index));
        const variances: Float64Array[] = [];
        const means = this.#members.map((member) => {
          const { mean: own, explained } = predictAt(member, this.x, part);
          if (withVariance) variances.push(varianceAt(member, part, explained()));
          return own;
        });
        const moments = mixed(this.#shares, means, variances);
        addScaled(whole.mean.subarray(first * outputs), 1, moments.mean);
        whole.variance.set(moments.variance, first * outputs);
      }
    });
    return whole;
  }

  /** The posterior mean, which costs much less than `predict`. */
  mean(z: ArrayInput): Values {
    return this.#shaped(this.#moments(this.#inputs('mean', z), false).mean);
  }

  /** The posterior mean and standard deviation of the function. A new observation would add `noiseVariance`. */
  predict(z: ArrayInput): { mean: Values; std: Values } {
    const { mean: centre, variance } = this.#moments(this.#inputs('predict', z), true);
    return { mean: this.#shaped(centre), std: this.#shaped(variance.map(Math.sqrt)) };
  }

  /** The posterior covariance of the function between the inputs. It is the same for each output, or for a mixture their mean. */
  covariance(input: ArrayInput): NDArray {
    const z = this.#inputs('covariance', input);
    let total: Block | undefined;
    const means = this.#members.map((member) => {
      const { mean: own, explained } = predictAt(member, this.x, z);
      const part = covarianceAt({ ...member, amplitude: member.share * member.amplitude }, z, explained());
      if (total) addScaled(total.data, 1, part.data);
      total ??= part;
      return own;
    });
    if (means.length > 1) {
      const centre = mixed(this.#shares, means).mean;
      means.forEach((own, member) => {
        addScaled(own.data, -1, centre);
        multiplyByTranspose(own, { into: total, scale: this.#shares[member] / own.columns, keep: 1 });
      });
    }
    const { data, rows } = total!;
    for (let i = 0; i < data.length; i += rows + 1) data[i] = Math.max(0, data[i]);
    return new NDArray(data, [rows, rows]);
  }

  /** Functions drawn from the posterior. */
  sample(input: ArrayInput, options: DrawOptions = {}): FunctionDraws {
    const { draws, seed } = readOptions('sample', options, DRAW_RULES);
    const z = this.#inputs('sample', input);
    const [count, outputs, source] = [z.shape[0], this.y.shape[1], random(seed)];
    requireDraws('sample', draws, count * outputs);
    const values = zeros(this.#isVector ? [draws, count] : [draws, count, outputs]);
    const prior = priorMeans(this.#priorMean, z, outputs).data;
    let [made, due] = [0, 0];
    for (const member of this.#members) {
      const own = Math.round((due += draws * member.share)) - made;
      if (own === 0) continue;
      const { mean: centre, explained } = predictAt(member, this.x, z);
      const covariance = covarianceAt(member, z, explained());
      const scale = member.amplitude * mean(member.kernel.diagonal(z));
      const noise = normalRows(() => copyBlock(covariance), own * outputs, source, scale);
      addScaled(centre.data, 1, prior);
      for (let draw = 0; draw < own; draw++, made++) {
        const drawn = block(count, outputs, rowOf(blockOf(values), made));
        addScaled(transpose(rowsOf(noise, draw * outputs, outputs), drawn).data, 1, centre.data);
      }
    }
    return { ...resultOf('functionDraws', this.warnings), name: 'Posterior draws', x: z, values };
  }

  /**
   * Each training target as predicted from all the others, noise included, in closed form. `examples` limits the work
   * to that many, spread evenly; `indices` says which.
   */
  leaveOneOut(options: { examples?: number } = {}): { indices: Float64Array; mean: Values; std: Values } {
    const indices = spreadOver(
      this.x.shape[0],
      readOptions('leaveOneOut', options, { examples: is.integer(1) }).examples,
    );
    const parts = this.#members.map((member) => leftOut(member, indices));
    const { mean: errors, variance } = mixed(
      this.#shares,
      parts.map((part) => part.errors),
      parts.map((part) => part.variance),
    );
    return {
      indices,
      mean: this.#shaped(pickRows(this.y, indices).data.map((target, at) => target - errors[at])),
      std: this.#shaped(variance.map(Math.sqrt)),
    };
  }

  /** Each hyperparameter with the derivative of the log evidence in its logarithm, which is near 0 for one that was fitted. */
  hyperparameters(): { name: HyperparameterName; value: number; gradient: number }[] {
    if (this.#members.length > 1)
      throw new RangeError('hyperparameters: a mixture has many. See hyperparameterDraws().');
    const all = hyperparametersOf(this);
    const gradient = evidenceGradient(this.#members[0], this.x, [...all.keys()], DIFFERENCES.precise);
    return all.map(({ name, value }, place) => ({ name, value, gradient: gradient[place] }));
  }

  /** The members of a mixture: the probability of each, and its hyperparameters. */
  hyperparameterDraws(): { share: number; values: { name: HyperparameterName; value: number }[] }[] {
    return this.#members.map((member) => ({
      share: member.share,
      values: hyperparametersOf(member).map(({ name, value }) => ({ name, value })),
    }));
  }
}

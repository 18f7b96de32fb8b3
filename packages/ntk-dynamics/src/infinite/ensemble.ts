import type { Network } from '@bochner/kernels';
import {
  type ArrayInput,
  block,
  type Block,
  blockOf,
  copyBlock,
  is,
  mirrorLower,
  multiply,
  type NDArray,
  readOptions,
  requireMemory,
  resultOf,
  rowOf,
  rowsOf,
  subBlock,
  withProgress,
  zeros,
} from '@bochner/numerics';
import type { LossCurves } from '../curves.js';
import { requireNetwork } from '../finite/initialize.js';
import { LOSS_RULES, PROBLEM_RULES, type ProblemOptions, readProblem, type Supervised } from '../problem.js';
import { isTimes, readTimes } from '../times.js';
import { Modes } from './modes.js';

/** The options of `ensembleFlow`. */
export interface EnsembleOptions extends Omit<ProblemOptions, 'loss'> {
  /** In ascending order. Default [Infinity]. */
  times?: ArrayInput;
  /** 'all' layers (the default) follow the NTK. The 'lastLayer' alone follows the NNGP, and ends at its posterior. */
  trained?: 'all' | 'lastLayer';
  /** Added to the diagonal of the training kernel. For the last layer it is the variance of the noise. Default 0. */
  ridge?: number;
}

/** The means have the shape [times, examples, outputs], and the covariances, which all outputs share, [times, examples, examples]. */
export interface Ensemble extends LossCurves<'ensemble'> {
  trainMean: NDArray;
  trainCovariance: NDArray;
  /** These two are present when `test` was given. */
  testMean?: NDArray;
  testCovariance?: NDArray;
}

const RULES = {
  reduction: LOSS_RULES.reduction,
  learningRate: PROBLEM_RULES.learningRate,
  test: PROBLEM_RULES.test,
  times: isTimes.or([Infinity]),
  trained: is.oneOf(['all', 'lastLayer']).or('all'),
  ridge: is.nonNegative.or(0),
};

/** The covariance of f₀(x) − gain · f₀(X), for the inputs from `first` on. */
function covarianceAfter(gain: Block, prior: Block, first: number, into: Block): void {
  const { rows, columns: size } = gain;
  const across = subBlock(prior, first, 0, rows, size);
  const left = multiply(gain, subBlock(prior, 0, 0, size, size), { into: copyBlock(across), scale: -1, keep: 1 });
  copyBlock(subBlock(prior, first, first, rows, rows), into);
  multiply(gain, across, { into, scale: -1, keep: 1, transposeB: true });
  multiply(left, gain, { into, scale: -1, keep: 1, transposeB: true });
  mirrorLower(into);
}

/** Infinitely many infinitely wide networks, each trained on the squared error from its own random start. The losses are their means. */
export function ensembleFlow(net: Network, data: Supervised, options: EnsembleOptions = {}): Ensemble {
  const { learningRate, trained, ridge, ...settings } = readOptions('ensembleFlow', options, RULES);
  const problem = readProblem('ensembleFlow', data, { ...settings, loss: 'squaredError' });
  const times = readTimes('ensembleFlow', settings.times);
  const { train, test, allInputs } = problem;
  const { rows: size, columns: outputs } = train.y;
  requireMemory(
    'ensembleFlow: keeping the covariances',
    (times.length + 6) * allInputs.shape[0] ** 2,
    'Ask for fewer times, or for the mean alone from kernelFlow.',
  );
  const { nngp, ntk } = requireNetwork('ensembleFlow', net).kernels(allInputs);
  const [prior, driving] = [nngp, trained === 'all' ? ntk : nngp].map(blockOf);
  for (let i = 0; i < size; i++) rowOf(driving, i)[i] += ridge;
  const modes = new Modes(subBlock(driving, 0, 0, Infinity, size));
  const parts = [train, ...(test ? [test] : [])].map((part) => {
    const [count] = part.x.shape;
    return {
      ...part,
      count,
      means: zeros([times.length, count, outputs]),
      covariances: zeros([times.length, count, count]),
      losses: new Float64Array(times.length),
    };
  });
  withProgress('Ensemble', (report) =>
    times.forEach((time, index) => {
      report(index / times.length);
      const gains = multiply(modes.shapes, modes.learnt(modes.vectors, learningRate * train.weight * time));
      parts.forEach(({ count, means, covariances, losses, loss, weight }, place) => {
        const gain = rowsOf(gains, place * size, count);
        const mean = multiply(gain, train.y, { into: block(count, outputs, rowOf(blockOf(means), index)) });
        const covariance = block(count, count, rowOf(blockOf(covariances), index));
        covarianceAfter(gain, prior, place * size, covariance);
        if (!loss) return;
        losses[index] = loss(mean.data);
        for (let i = 0; i < count; i++) losses[index] += (weight! * outputs * Math.max(0, rowOf(covariance, i)[i])) / 2;
      });
    }),
  );
  const [own, held] = parts;
  return {
    ...resultOf('ensemble'),
    name: 'Infinite ensemble',
    lossTitle: problem.loss.title,
    times,
    trainLoss: own.losses,
    testLoss: test?.loss && held.losses,
    trainMean: own.means,
    trainCovariance: own.covariances,
    testMean: held?.means,
    testCovariance: held?.covariances,
  };
}

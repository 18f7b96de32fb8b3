import {
  allocate,
  blockOf,
  is,
  NDArray,
  pickRows,
  random,
  type Random,
  readOptions,
  resultOf,
  tabulate,
  withProgress,
} from '@bochner/numerics';
import type { LossCurves } from '../curves.js';
import { blowUpError, hasBlownUp, networkEigenvalue } from '../learning-rate.js';
import {
  isMomentum,
  type Part,
  partOf,
  type Problem,
  PROBLEM_RULES,
  type ProblemOptions,
  readProblem,
  requireOutputs,
  type Supervised,
} from '../problem.js';
import { distanceFromNow } from './distance.js';
import { batchPasses, cloneOf, type FiniteNetwork, inputsFor, requireFiniteNetwork } from './finite-network.js';
import { OPTIMIZERS } from './optimizers.js';

/** The options of `trainNetwork`. */
export interface TrainOptions extends ProblemOptions {
  /** Default 1,000. */
  steps?: number;
  /** Default 'gradientDescent'. For 'adam' the default learning rate is 0.001. */
  optimizer?: keyof typeof OPTIMIZERS;
  /** v ← momentum · v + g. Default 0. For Adam it is β₁, and defaults to 0.9. */
  momentum?: number;
  /** Examples in a step, shuffled each epoch. Default: all. */
  batchSize?: number;
  /** Steps between the entries of the curves. Default: an epoch. */
  every?: number;
  /** Called with each entry. `network()` makes a copy of the network at that step. */
  observe?(step: number, network: () => FiniteNetwork): void;
  /** For the batches and for dropout. */
  seed?: number;
}

/** A training run. The curves are of the whole sets, from step 0 to the last. */
export interface Training extends LossCurves<'training'> {
  network: FiniteNetwork;
  /** The Euclidean distance of all parameters from where they started. */
  parameterDistance: Float64Array;
}

const RULES = {
  ...PROBLEM_RULES,
  learningRate: is.positive,
  steps: is.integer(0, 1e8).or(1000),
  optimizer: is.oneOf(['gradientDescent', 'adam']).or('gradientDescent'),
  momentum: isMomentum,
  batchSize: is.integer(1),
  every: is.integer(1),
  observe: is.function<TrainOptions['observe']>(),
  seed: is.seed,
};

/** 0, `every`, 2 · `every`, … and the last step. */
export function recordedSteps(steps: number, every: number): Float64Array {
  return tabulate(Math.ceil(steps / every) + 1, (index) => Math.min(steps, index * every));
}

function* batches(
  { loss, train: { x, y } }: Problem,
  size: number,
  reduction: Parameters<typeof partOf>[3],
  source: Random,
): Generator<Part, never> {
  const targets = new NDArray(y.data, [y.rows, y.columns]);
  for (;;) {
    const order = source.permutation(y.rows);
    for (let start = 0; start < y.rows; start += size) {
      const chosen = order.slice(start, start + size);
      yield partOf(x.pick(chosen), blockOf(pickRows(targets, chosen)), loss, reduction);
    }
  }
}

/** Trains a copy of `start`, by default by full-batch gradient descent. */
export function trainNetwork(start: FiniteNetwork, data: Supervised, options: TrainOptions = {}): Training {
  const settings = readOptions('trainNetwork', options, RULES);
  const { steps, optimizer, momentum, seed, learningRate = optimizer === 'adam' ? 0.001 : 1 } = settings;
  const network = cloneOf(requireFiniteNetwork('trainNetwork', start));
  const problem = readProblem('trainNetwork', data, settings);
  requireOutputs('trainNetwork', problem, network.outputs);
  const { train, test } = problem;
  const { rows } = train.y;
  const { batchSize = rows, every = Math.ceil(rows / batchSize) } = settings;
  const queue = batchSize < rows ? batches(problem, batchSize, settings.reduction, random(seed)) : undefined;
  const noise = random(seed, 1);
  const whole = network.pass(
    inputsFor('trainNetwork: x', network, test?.loss ? problem.allInputs : train.x),
    queue ? {} : { trained: rows, isOnlyPass: optimizer !== 'adam', noise },
  );
  const passOn = batchPasses(network, { isTrained: true, noise });
  const distance = distanceFromNow(whole.moving);
  const descend = OPTIMIZERS[optimizer](whole.moving, learningRate, momentum);
  const slopes = allocate(train.y.data.length);

  const times = recordedSteps(steps, every);
  const [trainLoss, testLoss, parameterDistance] = [0, 0, 0].map(() => new Float64Array(times.length));
  withProgress('Training', (report) => {
    for (let step = 0, entry = 0; step <= steps; step++) {
      report(step / (steps + 1));
      const isRecorded = step === times[entry];
      if (isRecorded || !queue) {
        const outputs = whole.forward();
        trainLoss[entry] = train.loss(outputs, slopes);
        if (hasBlownUp(trainLoss[entry], trainLoss[0]))
          throw blowUpError('trainNetwork', step, problem, { learningRate, momentum }, () =>
            networkEigenvalue(start, train.x),
          );
        if (isRecorded && test?.loss) testLoss[entry] = test.loss(outputs.subarray(slopes.length));
      }
      if (isRecorded) {
        parameterDistance[entry++] = distance();
        settings.observe?.(step, whole.snapshot);
      }
      if (step === steps) break;
      const part = queue?.next().value ?? train;
      const pass = queue ? passOn(part.x) : whole;
      if (queue) part.loss(pass.forward(), slopes);
      descend(pass, slopes.subarray(0, part.y.data.length), part.weight);
    }
  });
  return {
    ...resultOf('training'),
    name: `Network, ${network.name}`,
    lossTitle: problem.loss.title,
    times,
    trainLoss,
    testLoss: test?.loss && testLoss,
    network: whole.snapshot(),
    parameterDistance,
  };
}

import { copyOf, is, ndarray, readOptions, resultOf, tabulate, withProgress } from '@bochner/numerics';
import type { LossCurves } from '../curves.js';
import { PROBLEM_RULES, type ProblemOptions, readProblem, requireOutputs, type Supervised } from '../problem.js';
import { FiniteNetwork, inputsFor, nameOf, stagesOf } from './finite-network.js';
import { inInputSpan } from './input-span.js';
import { backward, createDeltas, createTraces, descend, forward } from './stages.js';

export interface TrainOptions extends ProblemOptions {
  /** Default 1,000. */
  steps?: number;
}

/** A training run. Each curve has an entry for the start and for every step. */
export interface Training extends LossCurves<'training'> {
  network: FiniteNetwork;
  /** The Euclidean distance of all parameters from where they started. */
  parameterDistance: Float64Array;
}

function squaredDistance(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += (a[i] - b[i]) * (a[i] - b[i]);
  return total;
}

/** Trains a copy of `start` by full-batch gradient descent. */
export function trainNetwork(start: FiniteNetwork, data: Supervised, options: TrainOptions = {}): Training {
  const { steps, learningRate, ...settings } = readOptions('trainNetwork', options, {
    ...PROBLEM_RULES,
    steps: is.integer(0, 1e8).or(1000),
  });
  const outputs = stagesOf('trainNetwork', start).at(-1)!.bias.length;
  const problem = readProblem('trainNetwork', data, settings);
  requireOutputs('trainNetwork', problem, outputs);
  const { train, test, lossTitle } = problem;
  const parameters = start.parameters.map(({ weights, bias }) => ({ weights: ndarray(weights), bias: copyOf(bias) }));
  const network = new FiniteNetwork(start.description, start.inputShape, parameters);

  const stages = stagesOf('trainNetwork', network);
  const inputs = inputsFor('trainNetwork', network, problem.allInputs);
  const span = inInputSpan(stages[0], inputs, train.y.rows);
  if (span) stages[0] = span.stage;
  const traces = createTraces(stages, span?.inputs ?? inputs);
  const deltas = createDeltas(stages, train.y.rows);
  const moving = stages.flatMap(({ weights, bias }) => [weights.data, bias]);
  const origins = moving.map(copyOf);

  const [trainLoss, testLoss, parameterDistance] = [0, 0, 0].map(() => new Float64Array(steps + 1));
  withProgress('Training', (report) => {
    for (let step = 0; step <= steps; step++) {
      report(step / (steps + 1));
      const logits = forward(stages, traces).data;
      trainLoss[step] = train.loss(logits, deltas[deltas.length - 1].data);
      if (test) testLoss[step] = test.loss(logits.subarray(train.y.data.length));
      parameterDistance[step] = Math.sqrt(
        moving.reduce((total, values, index) => total + squaredDistance(values, origins[index]), 0),
      );
      if (!(trainLoss[step] <= 1e6 * (1 + trainLoss[0]))) {
        throw new RangeError(
          `trainNetwork: the loss blew up at step ${step}. Lower learningRate from ${learningRate}.`,
        );
      }
      if (step === steps) break;
      backward(stages, traces, deltas);
      descend(stages, traces, deltas, learningRate * train.weight);
    }
  });
  span?.apply();
  const times = tabulate(steps + 1, (step) => step);
  return {
    ...resultOf('training'),
    name: `Network, ${nameOf(network)}`,
    lossTitle,
    times,
    trainLoss,
    testLoss: test && testLoss,
    network,
    parameterDistance,
  };
}

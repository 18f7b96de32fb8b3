import type { KernelMatrix, Network } from '@bochner/kernels';
import {
  blockOf,
  columnOf,
  dot,
  extent,
  is,
  mean,
  type NDArray,
  ndarray,
  readOptions,
  type Result,
  resultOf,
  squaredDistance,
  withProgress,
} from '@bochner/numerics';
import { empiricalNtk } from './finite/empirical-kernels.js';
import { hasOpenWidth, initialize, requireNetwork } from './finite/initialize.js';
import { recordedSteps, trainNetwork } from './finite/train.js';
import { flowsOf } from './infinite/kernel-flow.js';
import {
  isMomentum,
  PROBLEM_RULES,
  type ProblemOptions,
  readProblem,
  requireOutputs,
  type Supervised,
} from './problem.js';

/** The options of `compareWidths`. */
export interface CompareWidthsOptions extends ProblemOptions {
  /** Default [4, 32, 128, 512]. */
  widths?: readonly number[];
  /** Default 1,000. */
  steps?: number;
  /** Steps between measurements of the kernel. The losses are kept at each step. Default 1. */
  every?: number;
  /** Networks of each width. They have the seeds `seed`, `seed` + 1, … Default 3. */
  seeds?: number;
  seed?: number;
  momentum?: number;
  /** Whether the infinite network takes steps too, in place of the flow. Default false. */
  discrete?: boolean;
}

/** The networks of one width. Each array has a row for each seed. */
export interface WidthRuns {
  width: number;
  /** The first seed's empirical NTK at each of `kernelTimes`. */
  kernels: KernelMatrix[];
  /** The Frobenius distance of the empirical NTK from the limit, at each of `times`. */
  distance: NDArray;
  /** These have a column for each step. Each flow starts from its network's outputs. */
  trainLoss: NDArray;
  flowTrainLoss: NDArray;
  testLoss?: NDArray;
  flowTestLoss?: NDArray;
  parameterDistance: NDArray;
  /** The largest gap in training loss between each network and its flow. */
  lossGap: Float64Array;
}

/** Finite networks of several widths beside the infinite one. */
export interface WidthComparison extends Result<'widthComparison'> {
  lossTitle: string;
  limit: KernelMatrix;
  times: Float64Array;
  /** A few of `times`, from the first to the last. */
  kernelTimes: Float64Array;
  runs: WidthRuns[];
  /** The power of the width in a least-squares fit of the logarithms. Theory gives −½ for the distances. */
  rate: { start: number; end: number; lossGap: number };
}

const KEPT_KERNELS = 8;

const RULES = {
  ...PROBLEM_RULES,
  widths: is.listOf(is.integer(1)).or([4, 32, 128, 512]),
  steps: is.integer(1, 1e6).or(1000),
  every: is.integer(1).or(1),
  seeds: is.integer(1, 1000).or(3),
  seed: is.seed,
  momentum: isMomentum,
  discrete: is.boolean.or(false),
};

/** The start, then times that grow by a constant factor, since kernels change most early on. */
function keptTimes(times: Float64Array): Float64Array {
  const last = times.length - 1;
  const indices = Array.from({ length: KEPT_KERNELS - 1 }, (_, index) =>
    Math.round(last ** (index / (KEPT_KERNELS - 2))),
  );
  return Float64Array.from(new Set([0, ...indices]), (index) => times[index]);
}

function exponentOf(runs: WidthRuns[], valuesOf: (run: WidthRuns) => Float64Array): number {
  const logs = Float64Array.from(runs, ({ width }) => Math.log(width));
  const centred = logs.map((value) => value - mean(logs));
  return (
    dot(
      centred,
      Float64Array.from(runs, (run) => mean(valuesOf(run).map(Math.log))),
    ) / dot(centred, centred)
  );
}

/** Trains finite networks of several widths, and follows their kernels and losses beside those of the infinite one. */
export function compareWidths(net: Network, data: Supervised, options: CompareWidthsOptions = {}): WidthComparison {
  const {
    widths,
    steps,
    every,
    seeds,
    seed: firstSeed,
    discrete,
    ...how
  } = readOptions('compareWidths', options, RULES);
  if (!hasOpenWidth(requireNetwork('compareWidths', net)))
    throw new RangeError('compareWidths: every layer has a fixed width. Leave the width out of the hidden layers.');
  if (new Set(widths).size < 2)
    throw new RangeError(`compareWidths: expected at least two different widths, got ${widths[0]}.`);
  const problem = readProblem('compareWidths', data, how);
  const { x } = problem.train;
  const limit = net.ntk.gram(x);
  const times = recordedSteps(steps, every);
  const kernelTimes = keptTimes(times);
  const flowFrom = flowsOf(net.ntk, data, { ...how, times: recordedSteps(steps, 1), discrete });

  function runOf(width: number, seed: number, kernels?: KernelMatrix[]): Record<string, Float64Array | undefined> {
    const initial = initialize(net, { inputShape: x.shape.slice(1), width, seed });
    requireOutputs('compareWidths', problem, initial.outputs);
    const distance: number[] = [];
    const run = trainNetwork(initial, data, {
      ...how,
      steps,
      seed,
      observe(step, network) {
        if (step !== times[distance.length]) return;
        const kernel = empiricalNtk(network(), x);
        distance.push(Math.sqrt(squaredDistance(kernel.data, limit.data)));
        if (kernelTimes.includes(step)) kernels?.push(kernel);
      },
    });
    const flow = flowFrom(initial);
    const { trainLoss, testLoss, parameterDistance } = run;
    const [, gap] = extent(trainLoss.map((value, step) => Math.abs(value - flow.trainLoss[step])));
    return {
      distance: Float64Array.from(distance),
      trainLoss,
      testLoss,
      parameterDistance,
      flowTrainLoss: flow.trainLoss,
      flowTestLoss: flow.testLoss,
      lossGap: Float64Array.of(gap),
    };
  }

  const runs = withProgress('Comparing widths', (report) =>
    Array.from(widths, (width, place): WidthRuns => {
      const kernels: KernelMatrix[] = [];
      const all = Array.from({ length: seeds }, (_, index) => {
        report((place + index / seeds) / widths.length);
        return runOf(width, firstSeed + index, index === 0 ? kernels : undefined);
      });
      const stacked = (name: string): NDArray => ndarray(all.map((curves) => curves[name]!));
      return {
        width,
        kernels,
        distance: stacked('distance'),
        trainLoss: stacked('trainLoss'),
        flowTrainLoss: stacked('flowTrainLoss'),
        ...(all[0].testLoss && { testLoss: stacked('testLoss'), flowTestLoss: stacked('flowTestLoss') }),
        parameterDistance: stacked('parameterDistance'),
        lossGap: stacked('lossGap').data,
      };
    }),
  );
  const rate = {
    start: exponentOf(runs, ({ distance }) => columnOf(blockOf(distance), 0)),
    end: exponentOf(runs, ({ distance }) => columnOf(blockOf(distance), times.length - 1)),
    lossGap: exponentOf(runs, ({ lossGap }) => lossGap),
  };
  if (!Object.values(rate).every(Number.isFinite)) {
    throw new RangeError(
      'compareWidths: some networks equal the limit exactly, or overflow, so there is no rate to fit. Scale the data to near 1.',
    );
  }
  return { ...resultOf('widthComparison'), lossTitle: problem.loss.title, limit, times, kernelTimes, runs, rate };
}

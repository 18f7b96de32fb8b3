import {
  allocateShared,
  block,
  type Chains,
  copyBlock,
  createRun,
  judgeRun,
  NDArray,
  random,
  rowOf,
  type Run,
  runChain,
  runTiles,
  type SamplerOptions,
  subBlock,
  type Task,
} from '@bochner/numerics';
import type { ArmaDraws } from '../posterior/filters.js';
import { ar, type ArSettings } from './ar.js';
import { arma, type ArmaSettings } from './arma.js';
import type { SampledModel } from './model.js';

const MODELS = { ar, arma };
const GRADIENTS_PER_DRAW = 6;
// Below this, a worker that has yet to compile the model needs longer for one chain than this thread for all.
const WORTH_THREADS_NS = 1e8;

type Choice = { model: 'ar'; settings: ArSettings } | { model: 'arma'; settings: ArmaSettings };

export const chainTask: Task<Choice & { run: Run; parameters: Float64Array }> = {
  module: import.meta.url,
  name: 'chainTask',
  run({ model: name, settings, run, parameters }, chain) {
    const model: SampledModel<unknown> = MODELS[name];
    const source = random(run.seed, -1 - chain);
    runChain(model.target(settings, source), run, chain);
    const count = run.chains * run.length;
    const [from, to] = [block(count, run.size, run.positions), block(count, parameters.length / count, parameters)];
    for (let row = chain * run.length; row < (chain + 1) * run.length; row++)
      model.parameters(settings, rowOf(from, row), source, rowOf(to, row));
  },
};

/** Runs the chains, on several threads if that pays. The variances come back multiplied by `scale`². */
export function sampleModel(
  choice: Choice,
  options: Required<SamplerOptions>,
  scale: number,
): { draws: ArmaDraws; chains: Chains } {
  const model: SampledModel<unknown> = MODELS[choice.model];
  const run = createRun(options, model.size(choice.settings));
  const { order } = choice.settings;
  const maOrder = choice.model === 'arma' ? run.size - order : 0;
  const [count, width] = [run.chains * run.length, order + maOrder + 1];
  const parameters = allocateShared(count * width);
  const nanoseconds =
    run.chains * (run.warmup + run.length) * GRADIENTS_PER_DRAW * model.nanosecondsPerGradient(choice.settings);
  runTiles(
    chainTask,
    { ...choice, run, parameters },
    {
      label: 'Sampling',
      tiles: run.chains,
      nanoseconds: nanoseconds > WORTH_THREADS_NS ? nanoseconds : 0,
    },
  );
  const variance = new Float64Array(count).map((_, row) => (parameters[(row + 1) * width - 1] *= scale * scale));
  const columns = (first: number, size: number): NDArray =>
    new NDArray(copyBlock(subBlock(block(count, width, parameters), 0, first, count, size)).data, [count, size]);
  const numbered = (name: string, length: number): string[] => Array.from({ length }, (_, k) => `${name} ${k + 1}`);
  return {
    draws: { ar: columns(0, order), ma: maOrder > 0 ? columns(order, maOrder) : undefined, variance },
    chains: judgeRun(run, parameters, [...numbered('ar', order), ...numbered('ma', maOrder), 'variance']),
  };
}

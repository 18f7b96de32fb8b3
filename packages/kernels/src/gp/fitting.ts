// Choosing hyperparameters by their evidence.
import {
  argmax,
  type Block,
  blockOf,
  copyBlock,
  type Differentiable,
  dot,
  maximize,
  mean,
  quantiles,
  rowOf,
  solveTriangular,
  spreadOver,
  squaredDistance,
  withProgress,
} from '@bochner/numerics';
import { condition, DIFFERENCES, evidenceGradient, logEvidenceOf } from './conditioning.js';
import type { Training } from './solver.js';
import { diagonalOf, factorInPlace, logDeterminantOf } from './factor.js';
import {
  type Hyperparameter,
  type HyperparameterName,
  hyperparametersOf,
  type Model,
  withLogs,
} from './hyperparameters.js';

/** The density is proportional to v^(−shape − 1) e^(−scale/v). */
export interface InverseGamma {
  shape: number;
  scale: number;
}

export type Priors = Partial<Record<HyperparameterName, InverseGamma>>;

// The noise, as a share of the kernel's mean diagonal, is searched for among these powers of ten.
const NOISE_EXPONENTS = [-10, -8, -6, -4, -3, -2, -1, 0, 2];
const NOISE_REFINEMENTS = [0.5, 0.25, 0.125, 0.06];
const LENGTH_FACTORS = [0.03, 0.1, 0.3, 1];
/** How far the log of a hyperparameter may move from its start before it is held back. */
const LEASH = { weightVariance: 2.5, biasVariance: 8, other: 14 };

/** The best noise and amplitude for this kernel. The amplitude has a closed form. */
function withBestNoise(model: Model, { x, y }: Training): Model & { logEvidence: number } {
  const gram = blockOf(model.kernel.gram(x));
  const scale = mean(diagonalOf(gram)) || 1;
  const work: Block = copyBlock(gram);
  function at(exponent: number): Model & { logEvidence: number; exponent: number } {
    const ratio = scale * 10 ** exponent;
    if (!factorInPlace(copyBlock(gram, work), ratio)) return { ...model, logEvidence: -Infinity, exponent };
    const { data } = solveTriangular(work, copyBlock(y));
    const amplitude = dot(data, data) / data.length;
    return {
      ...model,
      amplitude,
      noiseVariance: ratio * amplitude,
      logEvidence: logEvidenceOf({ logDeterminant: logDeterminantOf(work), squares: dot(data, data) }, y, amplitude),
      exponent,
    };
  }
  const bestOf = (tried: ReturnType<typeof at>[]): ReturnType<typeof at> =>
    tried[argmax(tried.map(({ logEvidence }) => logEvidence))];
  return NOISE_REFINEMENTS.reduce(
    (best, step) => bestOf([best, at(best.exponent - step), at(best.exponent + step)]),
    bestOf(NOISE_EXPONENTS.map(at)),
  );
}

function typicalDistance({ x }: Training): number {
  const rows = Array.from(spreadOver(x.shape[0], 60), (index) => rowOf(blockOf(x), index));
  const distances = rows
    .flatMap((a, i) => rows.slice(0, i).map((b) => Math.sqrt(squaredDistance(a, b))))
    .filter(Boolean);
  return distances.length > 0 ? quantiles(Float64Array.from(distances), [0.5])[0] : 1;
}

/** Starts open length scales from the spread of the inputs, at several sizes, since the evidence has several maxima in them. */
function startingModels(model: Model, data: Training, places: number[]): Model[] {
  const all = hyperparametersOf(model);
  const open = places.filter((place) => all[place].isOpen);
  if (open.length === 0) return [model];
  const distance = typicalDistance(data);
  return [
    model,
    ...LENGTH_FACTORS.map((factor) =>
      withLogs(model, open, new Float64Array(open.length).fill(Math.log(factor * distance))),
    ),
  ];
}

/** The log of the prior density of log v, up to a constant, and its derivative. */
export function logPrior({ shape, scale }: InverseGamma, log: number): [number, number] {
  return [-shape * log - scale * Math.exp(-log), -shape + scale * Math.exp(-log)];
}

/** The log posterior in the logs of the hyperparameters at `places`. Those without a prior have a flat one, on a leash. */
export function logPosterior(model: Model, data: Training, places: number[], priors: Priors): Differentiable {
  const all = hyperparametersOf(model);
  return (logs, gradient) => {
    const fit = condition(withLogs(model, places, logs), data);
    gradient.set(evidenceGradient(fit, data.x, places, DIFFERENCES.quick));
    return places.reduce((total, place, index) => {
      const { name, value } = all[place];
      const moved = logs[index] - Math.log(value);
      const excess =
        Math.sign(moved) * Math.max(0, Math.abs(moved) - (LEASH[name as keyof typeof LEASH] ?? LEASH.other));
      const [density, slope] = priors[name] ? logPrior(priors[name], logs[index]) : [-100 * excess ** 2, -200 * excess];
      gradient[index] += slope;
      return total + density;
    }, fit.logEvidence);
  };
}

export function placesOf(model: Model, wanted: (hyperparameter: Hyperparameter) => boolean): number[] {
  return hyperparametersOf(model).flatMap((hyperparameter, place) => (wanted(hyperparameter) ? [place] : []));
}

export function logsAt(model: Model, places: readonly number[]): Float64Array {
  const all = hyperparametersOf(model);
  return Float64Array.from(places, (place) => Math.log(all[place].value));
}

/** The model with the hyperparameters at `places` moved to a maximum of the evidence times their priors. */
export function fitModel(
  given: Model,
  data: Training,
  places: number[],
  priors: Priors,
): { model: Model; converged: boolean } {
  const names = places.map((place) => hyperparametersOf(given)[place].name);
  const scalesAreFree = names.includes('amplitude') && names.includes('noiseVariance');
  return withProgress('Fitting', (report) => {
    const starts = startingModels(given, data, places).map((start, index, all) => {
      report(index / all.length / 2);
      if (scalesAreFree) return withBestNoise(start, data);
      const { logEvidence } = condition(start, data);
      return { ...start, logEvidence };
    });
    const model = starts[argmax(starts.map(({ logEvidence }) => logEvidence))];
    if (scalesAreFree && places.length === 2 && !priors.noiseVariance && !priors.amplitude)
      return { model, converged: true };
    const tolerance = 1e-6 * data.y.data.length;
    const { position, converged } = maximize(logPosterior(model, data, places, priors), logsAt(model, places), {
      tolerance,
      iterations: 100,
      maxStep: 1.5,
    });
    return { model: withLogs(model, places, position), converged };
  });
}

// Choosing hyperparameters by their evidence.
import {
  argmax,
  type Block,
  blockOf,
  type Differentiable,
  maximize,
  mean,
  quantiles,
  type Reduction,
  reflect,
  rowOf,
  spreadOver,
  squaredDistance,
  transpose,
  tridiagonalizeEach,
  withProgress,
} from '@bochner/numerics';
import { condition, DIFFERENCES, evidenceGradient, logEvidenceOf, requireEvidence } from './conditioning.js';
import type { Training } from './solver.js';
import { largestSize } from '../input-checks.js';
import {
  type Hyperparameter,
  type HyperparameterName,
  hyperparametersOf,
  type Model,
  withLogs,
} from './hyperparameters.js';

/** A prior for a variance or a length. Its density is proportional to v^(−shape − 1) e^(−scale/v). */
export interface InverseGamma {
  shape: number;
  scale: number;
}

/** Inverse-gamma priors, by the name of the hyperparameter. */
export type GpPriors = Partial<Record<HyperparameterName, InverseGamma>>;

// The noise, as a share of the kernel's mean diagonal, is searched for among these powers of ten.
const NOISE_EXPONENTS = [-10, -8, -6, -4, -3, -2, -1, 0, 2];
const NOISE_REFINEMENTS = [0.5, 0.25, 0.125, 0.06, 0.03, 0.015, 0.008];
// No rounding makes an eigenvalue more negative than this share of the mean.
const INDEFINITE = 1e-3;
// Where the noise or the signal is too small to matter the evidence is flat in its log, and a climb never brings it back.
const [SLACK, MODERATE_EXPONENT] = [2, -1];
const LENGTH_FACTORS = [0.03, 0.1, 0.3, 1];
/** How far the log of a hyperparameter may move from its start before it is held back. */
const LEASH = { weightVariance: 2.5, biasVariance: 8, other: 14 };

/** log det(T + noise · I), and the sum of y (T + noise · I)⁻¹ yᵀ over the rows y, by the factorisation L D Lᵀ. */
function solveTridiagonal(
  { diagonal, beside }: Reduction,
  rows: Block,
  noise: number,
): { logDeterminant: number; squares: number } {
  const residuals = new Float64Array(rows.rows);
  let [logDeterminant, squares, ratio] = [0, 0, 0];
  for (let i = 0; i < diagonal.length; i++) {
    const pivot = diagonal[i] + noise - (i > 0 ? ratio * beside[i - 1] : 0);
    for (let row = 0; row < rows.rows; row++) {
      residuals[row] = rows.data[row * rows.stride + i] - ratio * residuals[row];
      squares += residuals[row] ** 2 / pivot;
    }
    logDeterminant += Math.log(pivot);
    ratio = beside[i] / pivot;
  }
  return { logDeterminant, squares };
}

/**
 * The best noise and amplitude for this kernel. The amplitude has a closed form, and in the basis where the kernel is
 * tridiagonal a noise costs almost nothing to try. With `slack`, the noise is made as moderate as that much log evidence allows.
 */
function withBestNoise(model: Model, reduction: Reduction, y: Block, slack = 0): Model & { logEvidence: number } {
  const targets = reflect(reduction, transpose(y));
  const scale = mean(reduction.diagonal);
  if (scale === 0)
    throw new RangeError(
      'gpRegression: the kernel is zero at every input, so nothing can be fitted. Rescale the inputs.',
    );
  if (Number.isNaN(solveTridiagonal(reduction, targets, INDEFINITE * scale).logDeterminant))
    throw new RangeError(
      'gpRegression: a kernel must be positive semi-definite, but this one has a negative eigenvalue.',
    );
  function at(exponent: number): Model & { logEvidence: number; exponent: number } {
    const ratio = scale * 10 ** exponent;
    const solved = solveTridiagonal(reduction, targets, ratio);
    const amplitude = solved.squares / y.data.length;
    const logEvidence = logEvidenceOf(solved, y, amplitude);
    if (!Number.isFinite(logEvidence)) return { ...model, logEvidence: -Infinity, exponent };
    return { kernel: model.kernel, amplitude, noiseVariance: ratio * amplitude, logEvidence, exponent };
  }
  const bestOf = (tried: ReturnType<typeof at>[]): ReturnType<typeof at> =>
    tried[argmax(tried.map(({ logEvidence }) => logEvidence))];
  const best = NOISE_REFINEMENTS.reduce(
    (best, step) => bestOf([best, at(best.exponent - step), at(best.exponent + step)]),
    bestOf(NOISE_EXPONENTS.map(at)),
  );
  let chosen = best;
  while (slack > 0 && Math.abs(chosen.exponent - MODERATE_EXPONENT) > 0.5) {
    const next = at(chosen.exponent + 0.5 * Math.sign(MODERATE_EXPONENT - chosen.exponent));
    if (next.logEvidence < best.logEvidence - slack) break;
    chosen = next;
  }
  return chosen;
}

function typicalDistance({ x }: Training): number {
  const sample = blockOf(x.pick(spreadOver(x.shape[0], 60)));
  // In this unit no square overflows or vanishes.
  const unit = largestSize(sample.data) || 1;
  for (let at = 0; at < sample.data.length; at++) sample.data[at] /= unit;
  const rows = Array.from({ length: sample.rows }, (_, row) => rowOf(sample, row));
  const squares = new Float64Array(rows.length ** 2);
  let count = 0;
  for (let i = 0; i < rows.length; i++)
    for (let j = 0; j < i; j++) if ((squares[count] = squaredDistance(rows[i], rows[j])) > 0) count++;
  return count > 0 ? unit * Math.sqrt(quantiles(squares.subarray(0, count), [0.5])[0]) : 1;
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
export function logPosterior(model: Model, data: Training, places: number[], priors: GpPriors): Differentiable {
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
  priors: GpPriors,
): { model: Model; converged: boolean } {
  const names = places.map((place) => hyperparametersOf(given)[place].name);
  const scalesAreFree = names.includes('amplitude') && names.includes('noiseVariance');
  const isOnlyScales = scalesAreFree && places.length === 2 && !priors.noiseVariance && !priors.amplitude;
  return withProgress('Fitting', (report) => {
    const models = startingModels(given, data, places);
    const reductions = scalesAreFree && tridiagonalizeEach(models.map(({ kernel }) => blockOf(kernel.gram(data.x))));
    const starts = models.map((start, index) => {
      report(index / models.length / 2);
      if (reductions) return withBestNoise(start, reductions[index], data.y, isOnlyScales ? 0 : SLACK);
      return { ...start, logEvidence: condition(start, data).logEvidence };
    });
    const model = requireEvidence(starts[argmax(starts.map(({ logEvidence }) => logEvidence))]);
    if (isOnlyScales) return { model, converged: true };
    const tolerance = 1e-6 * data.y.data.length;
    const { position, converged } = maximize(logPosterior(model, data, places, priors), logsAt(model, places), {
      tolerance,
      iterations: 100,
      maxStep: 1.5,
    });
    return { model: withLogs(model, places, position), converged };
  });
}

import {
  addScaled,
  type ArrayInput,
  blockOf,
  copyBlock,
  describe,
  dot,
  is,
  isList,
  mean,
  memoryBytes,
  NDArray,
  ndarray,
  pickRows,
  random,
  readOptions,
  requireMemory,
  rowOf,
  tabulate,
  toExamples,
  transpose,
} from '@bochner/numerics';
import { type Kernel, requireKernel } from '../kernel.js';
import { isListOrEmpty, largestSize } from '../input-checks.js';
import { condition, requireEvidence } from './conditioning.js';
import { fitModel, type InverseGamma, placesOf, type GpPriors } from './fitting.js';
import {
  GaussianProcess,
  type PriorMean,
  priorMeans,
  type ProcessRecipe,
  type SolverName,
} from './gaussian-process.js';
import { type HyperparameterName, HYPERPARAMETERS, hyperparametersOf, type Model } from './hyperparameters.js';
import { solveIteratively } from './iterative.js';
import { marginalize } from './marginalizing.js';
import { solveByCholesky, type Training } from './solver.js';

/** The options of `gpClassification`, which `gpRegression` has too. */
export interface GpOptions {
  /**
   * Given, it is used as it is, and so is the kernel. Left out, it is fitted by the evidence, with an amplitude that
   * multiplies the kernel and with any length scale that was left out too.
   */
  noiseVariance?: number;
  /** Hyperparameters to fit besides, from their given values. */
  fit?: readonly HyperparameterName[];
  /**
   * Hyperparameters to integrate out, with their inverse-gamma priors. `true` means IG(4, 4) for a network's
   * `weightVariance`, IG(4, 2) for its `biasVariance`, and a vague one for a noise that was left out.
   */
  marginalize?: boolean | GpPriors;
  /** Default: 'cholesky' if the kernel fits in memory, and else 'iterative', which is conjugate gradients. */
  solver?: SolverName;
  /** For the examples that a large fit uses, and for marginalising. Default 0. */
  seed?: number;
}

/** The options of `gpRegression`. */
export interface GpRegressionOptions extends GpOptions {
  /** A number, or a function of one flattened example. Default: the mean of the targets if the noise is fitted, and else 0. */
  priorMean?: number | ((example: Float64Array) => number | ArrayLike<number>);
}

export const GP_RULES = {
  noiseVariance: is.nonNegative,
  fit: isListOrEmpty(is.oneOf(HYPERPARAMETERS)),
  marginalize: is
    .either(
      is.boolean,
      is.satisfying<GpPriors>('priors by name', (value) => typeof value === 'object' && value !== null),
    )
    .or(false),
  solver: is.oneOf(['cholesky', 'iterative']),
  seed: is.seed,
};

const RULES = {
  ...GP_RULES,
  priorMean: is.either(is.number, is.function<GpRegressionOptions['priorMean']>()),
};

// Each step of a fit costs several factorisations, so larger sets are fitted on a random part.
const MOST_FITTED = 1500;
const MOST_EXAMPLES = 500_000;
// Their squares are divided by the kernel's values, which need room too.
const TARGET_RANGE = 1e100;
const USABLE_MEMORY = 0.7;
// Asking for the memory would be a good part of so small a job.
const ALWAYS_FITTING = 500;

/** The mean, which for equal values is exactly theirs. */
function centreOf(values: Float64Array): number {
  return values.every((value) => value === values[0]) ? values[0] : mean(values);
}

function meanFunction(given: GpRegressionOptions['priorMean'], y: NDArray, isFitted: boolean): PriorMean {
  const outputs = y.shape[1];
  if (typeof given !== 'function') {
    const columns = transpose(blockOf(y));
    return tabulate(outputs, (output) => given ?? (isFitted ? centreOf(rowOf(columns, output)) : 0));
  }
  return (example) => {
    const value = given(example.slice());
    const values = typeof value === 'number' ? new Float64Array(outputs).fill(value) : value;
    if (values?.length === outputs && Array.from(values).every(Number.isFinite)) return values;
    throw new RangeError(
      `gpRegression: priorMean must give one finite number or ${outputs} of them, got ${describe(value)}.`,
    );
  };
}

function priorsOf(given: boolean | GpPriors, model: Model, isNoiseFitted: boolean, spread: number): GpPriors {
  if (typeof given === 'object') {
    const rules = { shape: is.positive.needed(), scale: is.positive.needed() };
    const named = readOptions(
      'marginalize',
      given,
      Object.fromEntries(HYPERPARAMETERS.map((name) => [name, is.any<InverseGamma>('{ shape, scale }')])),
    );
    return Object.fromEntries(
      Object.entries(named).flatMap(([name, prior]) =>
        prior ? [[name, readOptions(`marginalize: ${name}`, prior, rules)]] : [],
      ),
    );
  }
  if (!given) return {};
  const usual: GpPriors = {
    weightVariance: { shape: 4, scale: 4 },
    biasVariance: { shape: 4, scale: 2 },
    noiseVariance: isNoiseFitted ? { shape: 0.5, scale: 1e-6 * spread } : undefined,
  };
  const found = hyperparametersOf(model).flatMap(({ name }) => (usual[name] ? [[name, usual[name]]] : []));
  if (found.length === 0)
    throw new RangeError(
      'marginalize: this model has no default priors. Give them by name, as in { lengthScale: { shape: 3, scale: 2 } }.',
    );
  return Object.fromEntries(found);
}

function subsetOf({ x, y }: Training, seed: number): Training {
  if (y.rows <= MOST_FITTED) return { x, y };
  const indices = random(seed, 1).permutation(y.rows).slice(0, MOST_FITTED).sort();
  return { x: x.pick(indices), y: blockOf(pickRows(new NDArray(y.data, [y.rows, y.columns]), indices)) };
}

function chooseModels(
  kernel: Kernel,
  data: Training,
  { noiseVariance, fit, marginalize: wanted, seed }: ReturnType<typeof readOptions<typeof GP_RULES>>,
) {
  const isNoiseFitted = noiseVariance === undefined;
  const spread = dot(data.y.data, data.y.data) / data.y.data.length;
  const size = largestSize(data.y.data);
  if (size > TARGET_RANGE || (size > 0 && size < 1 / TARGET_RANGE))
    throw new RangeError(
      `gpRegression: the targets, of size ${size.toPrecision(1)}, must lie within 1e-100 to 1e100. Rescale them.`,
    );
  const given: Model = { kernel, amplitude: 1, noiseVariance: noiseVariance ?? 1e-6 * (spread || 1) };
  const priors = priorsOf(wanted, given, isNoiseFitted, spread);
  const named = [...fit, ...Object.keys(priors)];
  const absent = named.find((name) => !hyperparametersOf(given).some((own) => own.name === name && own.value > 0));
  if (absent)
    throw new RangeError(`gpRegression: the model has no ${absent} to vary. Give it a positive value to start from.`);
  const places = placesOf(
    given,
    ({ name, isOpen }) =>
      named.includes(name) || (isNoiseFitted && (isOpen || name === 'amplitude' || name === 'noiseVariance')),
  );
  const alone = (model: Model, warnings: string[]) => ({ mode: model, members: [{ model, share: 1 }], warnings });
  if (places.length === 0) return alone(given, []);
  if (spread === 0) return alone(given, ['The targets do not vary, so nothing was fitted.']);

  const part = subsetOf(data, seed);
  const { model, converged } = fitModel(given, part, places, priors);
  const warnings = [
    ...(part.y.rows < data.y.rows
      ? [`The hyperparameters were fitted on ${part.y.rows} of the ${data.y.rows} examples.`]
      : []),
    ...(converged ? [] : ['The fit of the hyperparameters did not converge. Start nearer, or fit fewer.']),
  ];
  if (Object.keys(priors).length === 0) return alone(model, warnings);
  const mixture = marginalize(
    model,
    part,
    placesOf(model, ({ name }) => name in priors),
    priors,
    seed,
  );
  return { mode: model, members: mixture.members, warnings: [...warnings, ...mixture.warnings] };
}

function trainingOf({ x, y, priorMean }: Pick<ProcessRecipe, 'x' | 'y' | 'priorMean'>): Training {
  const centred = copyBlock(blockOf(y));
  addScaled(centred.data, -1, priorMeans(priorMean, x, centred.columns).data);
  return { x, y: centred };
}

/** The process whose hyperparameters are those of `recipe`. Nothing is fitted. */
export function conditionProcess(recipe: ProcessRecipe): GaussianProcess {
  const { kernel, amplitude, noiseVariance, members: chosen } = recipe;
  const [rows] = recipe.y.shape;
  const bytes = (): number => (USABLE_MEMORY * memoryBytes()) / (chosen.length > 1 ? chosen.length + 1 : 1);
  const isIterative = recipe.solver ? recipe.solver === 'iterative' : rows > ALWAYS_FITTING && 8 * rows ** 2 > bytes();
  if (!isIterative)
    requireMemory(
      `gpRegression: factorising the kernel of ${rows} examples`,
      chosen.length * rows ** 2 + recipe.x.data.length,
      'Leave the option solver out.',
    );
  // A copy, since later changes to the inputs would silently spoil the predictions.
  const x = recipe.x.pick(tabulate(rows, (index) => index));
  const training = trainingOf({ ...recipe, x });
  const solve: typeof solveByCholesky = isIterative
    ? (model, data) => solveIteratively(model, data, bytes())
    : solveByCholesky;
  const members = chosen.map(({ share, ...model }) => ({
    ...requireEvidence(condition(model, training, solve)),
    share,
  }));
  const [first] = members;
  const warnings = new Set(recipe.warnings);
  const added = `a noise variance of ${(first.jitter * first.amplitude).toPrecision(2)} was added`;
  if (isIterative) {
    warnings.add(
      `The kernel was not factorised but solved by conjugate gradients${first.jitter > 0 ? `, and ${added}` : ''}. The log evidence is an estimate, and standard deviations need further solves.`,
    );
  } else if (first.jitter > 0) {
    warnings.add(
      `The kernel matrix is singular, as equal or nearly equal inputs make it, so ${added}. Equal inputs are predicted by the mean of their targets.`,
    );
  }
  const isMode = first.kernel === kernel && first.amplitude === amplitude && first.noiseVariance === noiseVariance;
  const mode = isMode ? first : condition({ kernel, amplitude, noiseVariance }, training, solve);
  return new GaussianProcess({ ...recipe, x, members, mode, warnings: [...warnings] });
}

/**
 * Conditions the Gaussian process with the covariance `kernel` on `y` = f(`x`) + noise. Several outputs share the kernel.
 * Unless `noiseVariance` is given, the evidence fits it, an amplitude and any length scale that was left out, on at most
 * 1,500 examples. n examples take 8n² bytes, or else conjugate gradients; the limit is 500,000.
 */
export function gpRegression(
  kernel: Kernel,
  data: { x: ArrayInput; y: ArrayLike<number> },
  options?: GpRegressionOptions,
): GaussianProcess<Float64Array>;
export function gpRegression(
  kernel: Kernel,
  data: { x: ArrayInput; y: ArrayInput },
  options?: GpRegressionOptions,
): GaussianProcess<NDArray>;
export function gpRegression(
  kernel: Kernel,
  data: { x: ArrayInput; y: ArrayInput },
  options: GpRegressionOptions = {},
): GaussianProcess {
  requireKernel('gpRegression', kernel);
  const settings = readOptions('gpRegression', options, RULES);
  if (data?.x === undefined || data.y === undefined)
    throw new TypeError(`gpRegression: the data must be { x, y }, got ${describe(data)}.`);
  const x = toExamples('gpRegression: x', data.x);
  if (x.shape[0] > MOST_EXAMPLES)
    throw new RangeError(`gpRegression: the limit is ${MOST_EXAMPLES} examples, got ${x.shape[0]}. Use fewer.`);
  const targets = blockOf(toExamples('gpRegression: y', data.y));
  if (targets.rows !== x.shape[0])
    throw new RangeError(`gpRegression: there are ${x.shape[0]} examples in x but ${targets.rows} in y.`);
  const y = ndarray(targets.data, [targets.rows, targets.columns]);
  const priorMean = meanFunction(settings.priorMean, y, settings.noiseVariance === undefined);
  const { mode, members, warnings } = chooseModels(kernel, trainingOf({ x, y, priorMean }), settings);
  const isVector = isList(data.y) && typeof data.y[0] === 'number';
  const shared = members.map(({ model, share }) => ({ ...model, share }));
  return conditionProcess({ ...mode, x, y, isVector, priorMean, members: shared, warnings, solver: settings.solver });
}

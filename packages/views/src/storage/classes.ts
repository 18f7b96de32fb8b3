// The results that have methods: which fields stand for each in a file, and how it is made again. A file can name only these.
import {
  conditionProcess,
  GaussianProcess,
  GpClassifier,
  graphs,
  Graphs,
  Kernel,
  KernelMatrix,
  Network,
} from '@bochner/kernels';
import { FiniteNetwork } from '@bochner/ntk-dynamics';
import { networkFromRecipe, networkRecipeOf } from '@bochner/ntk-dynamics/recipe';
import { Examples, NDArray } from '@bochner/numerics';
import { ArmaModel, LeastSquaresFit, Posterior, Series } from '@bochner/spectral';

type Class = abstract new (...parts: never[]) => object;

/** What a field must be: the result of `typeof`, an instance, a list of these, or a record of them. */
export type Form = 'number' | 'string' | 'object' | Class | [Form] | { [field: string]: Form };

export interface StoredClass {
  type: Class;
  /** Default: its own fields. Nothing means that this one cannot be stored. */
  fields?(value: never): object | undefined;
  needs: Record<string, Form>;
  restore(fields: never): object;
}

type Fields<T> = { [Name in keyof T]: T[Name] };

const warnings: Form = ['string'];
const model: Record<string, Form> = { kernel: Kernel, amplitude: 'number', noiseVariance: 'number' };
const arma: Record<string, Form> = {
  coefficients: Float64Array,
  ma: Float64Array,
  variance: 'number',
  mean: 'number',
  fs: 'number',
  warnings,
};

function requireEqual(what: string, ...lengths: (number | undefined)[]): void {
  if (new Set(lengths.filter((length) => length !== undefined)).size > 1)
    throw new Error(`its ${what} differ in number.`);
}

/** A subclass comes before its parent. The names are part of the format. */
export const CLASSES: Record<string, StoredClass> = {
  Series: {
    type: Series,
    needs: { values: Float64Array, fs: 'number', start: 'number', warnings },
    restore({ values, times, errors, credit, ...about }: Fields<Series> & { credit?: object }) {
      requireEqual('times and values', values.length, times?.length, errors?.length);
      return Object.assign(new Series(values, about, about.warnings, times && { times, errors }), credit && { credit });
    },
  },
  Posterior: {
    type: Posterior,
    needs: {
      draws: { ar: NDArray, variance: Float64Array },
      sources: [{ series: Series, trend: { level: 'number', slope: 'number' } }],
      samples: 'object',
      warnings,
    },
    restore(fields: Fields<Posterior>) {
      const { ar, ma, variance } = fields.draws;
      requireEqual('draws', ar.shape[0], ma?.shape[0], variance.length);
      return new Posterior(fields);
    },
  },
  LeastSquaresFit: {
    type: LeastSquaresFit,
    needs: { ...arma, intercept: 'number', recent: Float64Array },
    restore: (fields: Fields<ArmaModel>) => new LeastSquaresFit(fields),
  },
  ArmaModel: { type: ArmaModel, needs: arma, restore: (fields: Fields<ArmaModel>) => new ArmaModel(fields) },
  Kernel: {
    type: Kernel,
    needs: { name: 'string', description: { type: 'string' } },
    restore: ({ name, description }: Kernel) => new Kernel(name, description),
  },
  Network: {
    type: Network,
    fields: ({ description }: Network) => description,
    needs: { layers: [{ type: 'string' }] },
    restore: ({ layers }: Network['description']) => new Network(layers),
  },
  KernelMatrix: {
    type: KernelMatrix,
    fields: ({ data, shape, ...rest }: KernelMatrix) => ({ values: new NDArray(data, shape), ...rest }),
    needs: { values: NDArray, name: 'string', rowInputs: Examples },
    restore: ({ values, name, rowInputs, columnInputs, ...rest }: KernelMatrix & { values: NDArray }) =>
      Object.assign(new KernelMatrix(values.data, name, rowInputs, columnInputs), rest),
  },
  Graphs: {
    type: Graphs,
    fields: ({ data, shape, labels, adjacency }: Graphs) => ({
      features: new Examples(data, shape, labels),
      adjacency,
    }),
    needs: { features: Examples, adjacency: NDArray },
    restore: ({ features, adjacency }: Record<string, NDArray>) => graphs(features, adjacency),
  },
  GaussianProcess: {
    type: GaussianProcess,
    fields: (process: GaussianProcess) => ({ ...process, ...GaussianProcess.recipeOf(process) }),
    needs: {
      ...model,
      x: Examples,
      y: NDArray,
      priorMean: Float64Array,
      members: [{ ...model, share: 'number' }],
      warnings,
    },
    restore(recipe: Parameters<typeof conditionProcess>[0]) {
      requireEqual('inputs and targets', recipe.x.shape[0], recipe.y.shape[0]);
      return conditionProcess(recipe);
    },
  },
  GpClassifier: {
    type: GpClassifier,
    needs: { regression: GaussianProcess, classes: Array, sharpness: 'number', warnings },
    restore(fields: Fields<GpClassifier>) {
      requireEqual('classes and outputs', fields.classes.length, fields.regression.y.shape[1]);
      // The constructor would calibrate it anew.
      return Object.assign(Object.create(GpClassifier.prototype), fields);
    },
  },
  FiniteNetwork: {
    type: FiniteNetwork,
    fields(network: FiniteNetwork) {
      const recipe = networkRecipeOf(network);
      return recipe && { kind: network.kind, version: network.version, ...recipe };
    },
    needs: { inputShape: ['number'], parameters: ['object'] },
    restore: networkFromRecipe,
  },
};

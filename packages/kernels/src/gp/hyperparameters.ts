// The positive numbers of a model that can be fitted or integrated out, by name.
import type { KernelDescription } from '../engine/description.js';
import { Kernel } from '../kernel.js';

/** The prior covariance is `amplitude` times the kernel, and the noise adds `noiseVariance`. */
export interface Model {
  kernel: Kernel;
  amplitude: number;
  noiseVariance: number;
}

export const HYPERPARAMETERS = [
  'amplitude',
  'variance',
  'lengthScale',
  'period',
  'alpha',
  'offset',
  'weightVariance',
  'biasVariance',
  'noiseVariance',
] as const;

/** What `fit` and `marginalize` can name. A network's `weightVariance` and `biasVariance` scale all its layers alike. */
export type HyperparameterName = (typeof HYPERPARAMETERS)[number];

export interface Hyperparameter {
  name: HyperparameterName;
  value: number;
  /** Whether the user left it to its default. */
  isOpen?: boolean;
}

/** Gives the new value of each hyperparameter that it is shown, in a fixed order. */
type Visitor = (hyperparameter: Hyperparameter) => number;

const KERNEL_FIELDS = ['variance', 'lengthScale', 'period', 'alpha', 'offset'] as const;
const NETWORK_FIELDS = { weightStd: 'weightVariance', biasStd: 'biasVariance' } as const;

type Fields = Record<string, unknown>;

function mapLayers(layers: readonly Fields[], change: (layer: Fields) => Fields): Fields[] {
  return layers.map((layer) =>
    layer.type === 'sum'
      ? { ...layer, branches: (layer.branches as Fields[][]).map((branch) => mapLayers(branch, change)) }
      : change(layer),
  );
}

function visitLayers(layers: readonly Fields[], visit: Visitor): readonly Fields[] {
  return Object.entries(NETWORK_FIELDS).reduce((current, [field, name]) => {
    let factor: number | undefined;
    return mapLayers(current, (layer) => {
      const deviation = layer[field] as number | undefined;
      if (!deviation) return layer;
      factor ??= Math.sqrt(visit({ name, value: deviation ** 2 }) / deviation ** 2);
      return { ...layer, [field]: deviation * factor };
    });
  }, layers);
}

function visitKernel(description: KernelDescription, visit: Visitor): KernelDescription {
  if (description.type === 'combination')
    return { ...description, parts: description.parts.map((part) => visitKernel(part, visit)) };
  if (description.type === 'network') {
    return {
      ...description,
      network: { ...description.network, layers: visitLayers(description.network.layers as never, visit) as never },
    };
  }
  const fields: Fields = { ...description };
  for (const name of KERNEL_FIELDS) {
    const value = fields[name] as number | number[] | undefined;
    if (value === undefined && name === 'lengthScale' && description.type === 'stationary')
      fields[name] = visit({ name, value: 1, isOpen: true });
    else if (value)
      fields[name] =
        typeof value === 'number' ? visit({ name, value }) : Array.from(value, (each) => visit({ name, value: each }));
  }
  return fields as never;
}

function visitModel({ kernel, amplitude, noiseVariance }: Model, visit: Visitor): Model {
  return {
    amplitude: visit({ name: 'amplitude', value: amplitude }),
    kernel: new Kernel(kernel.name, visitKernel(kernel.description, visit)),
    noiseVariance: visit({ name: 'noiseVariance', value: noiseVariance }),
  };
}

export function hyperparametersOf(model: Model): Hyperparameter[] {
  const found: Hyperparameter[] = [];
  visitModel(model, (hyperparameter) => (found.push(hyperparameter), hyperparameter.value));
  return found;
}

/** The model with the hyperparameters at these places of `hyperparametersOf` set to the exponentials of `logs`. */
export function withLogs(model: Model, places: readonly number[], logs: Float64Array): Model {
  let place = 0;
  return visitModel(model, ({ value }) => {
    const index = places.indexOf(place++);
    return index < 0 ? value : Math.exp(logs[index]);
  });
}

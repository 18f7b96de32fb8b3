import { type ArrayInput, describe, is, readOptions } from '@bochner/numerics';
import { gramMatrices } from '../engine/gram.js';
import type { KernelMatrix } from '../kernel-matrix.js';
import { Kernel } from '../kernel.js';
import { type Layer, LAYER_TYPES, type NetworkDescription, type SumLayer } from '../layers/index.js';
import { checkNetwork } from './check.js';

const MAX_LAYERS = 30_000;
const MAX_NESTING = 100;

/** An architecture, with the two kernels of its infinitely wide limit. */
export class Network {
  /** The network as plain data, which is what workers, jobs and saved results get. */
  readonly description: NetworkDescription;
  /** The covariance of the outputs at initialisation. */
  readonly nngp: Kernel;
  /** The neural tangent kernel, which drives gradient descent. */
  readonly ntk: Kernel;

  /** @internal */
  constructor(layers: readonly Layer[]) {
    countWithin('serial', layers);
    checkNetwork(layers);
    this.description = { version: 1, layers };
    this.nngp = new Kernel('NNGP', { type: 'network', network: this.description, wanted: ['nngp'] });
    this.ntk = new Kernel('NTK', { type: 'network', network: this.description, wanted: ['ntk'] });
  }

  /** Both kernels between the examples in `x` and those in `z`, or among those in `x`, for the price of one. */
  kernels(x: ArrayInput, z?: ArrayInput): { nngp: KernelMatrix; ntk: KernelMatrix } {
    const [nngp, ntk] = gramMatrices(
      'kernels',
      { type: 'network', network: this.description, wanted: ['nngp', 'ntk'] },
      ['NNGP', 'NTK'],
      x,
      z,
    );
    return { nngp, ntk };
  }
}

/** A layer, a whole network, or an array of parts in order. An array is the way to name a block for reuse. */
export type NetworkPart = Layer | Network | readonly NetworkPart[];

function layersOf(caller: string, part: NetworkPart): Layer[] {
  if (part instanceof Network) return [...part.description.layers];
  if (Array.isArray(part)) return part.flatMap((inner: NetworkPart) => layersOf(caller, inner));
  const layer = part as Layer;
  if ((layer?.type === 'sum' && Array.isArray(layer.branches)) || Object.hasOwn(LAYER_TYPES, layer?.type))
    return [layer];
  throw new TypeError(
    `${caller}: expected layers such as dense() and relu(), got ${describe(part)}${typeof part === 'function' ? '. Call it' : ''}.`,
  );
}

/** Of the layers, those within sums included. It refuses too many as soon as it has counted them. */
function countWithin(caller: string, layers: readonly Layer[], nesting = 0): number {
  if (nesting > MAX_NESTING) throw new RangeError(`${caller}: sums may be nested at most ${MAX_NESTING} deep.`);
  let count = layers.length;
  for (const branch of layers.flatMap((layer) => (layer.type === 'sum' ? layer.branches : [])))
    if (count <= MAX_LAYERS) count += countWithin(caller, branch, nesting + 1);
  if (count <= MAX_LAYERS) return count;
  throw new RangeError(`${caller}: a network may have at most ${MAX_LAYERS} layers.`);
}

/** A whole network of these parts in order. It refuses one that makes no sense. */
export function serial(...parts: NetworkPart[]): Network {
  return new Network(layersOf('serial', parts));
}

/** The sum of branches, each an array of layers, that all take the same input. An empty one is the identity. */
export function parallel(...branches: NetworkPart[]): SumLayer {
  if (branches.length < 2) throw new RangeError(`parallel: expected at least 2 branches, got ${branches.length}.`);
  return { type: 'sum', branches: branches.map((branch) => layersOf('parallel', branch)) };
}

/** The input plus what these parts make of it. They must end with weights. */
export function residual(...parts: NetworkPart[]): SumLayer {
  return { type: 'sum', branches: [layersOf('residual', parts), []] };
}

/** These parts `times` over, with fresh weights each time. */
export function repeat(times: number, ...parts: NetworkPart[]): Layer[] {
  const layers = layersOf('repeat', parts);
  readOptions(
    'repeat',
    { times },
    { times: is.integer(0, Math.floor(MAX_LAYERS / Math.max(1, countWithin('repeat', layers)))).needed() },
  );
  return Array.from({ length: times }, () => layers).flat();
}

import { type ArrayInput, describe, is, readOptions } from '@bochner/numerics';
import { gramMatrices } from '../engine/gram.js';
import type { KernelMatrix } from '../kernel-matrix.js';
import { Kernel } from '../kernel.js';
import { type Layer, LAYER_TYPES, type NetworkDescription, type SumLayer } from '../layers/index.js';
import { checkNetwork } from './check.js';

const MAX_LAYERS = 30_000;

/** An architecture, with the two kernels of its infinitely wide limit. */
export class Network {
  readonly description: NetworkDescription;
  /** The covariance of the outputs at initialisation. */
  readonly nngp: Kernel;
  /** The neural tangent kernel, which drives gradient descent. */
  readonly ntk: Kernel;

  constructor(layers: readonly Layer[]) {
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
export type Part = Layer | Network | readonly Part[];

function layersOf(caller: string, part: Part): Layer[] {
  if (part instanceof Network) return [...part.description.layers];
  if (Array.isArray(part)) return part.flatMap((inner: Part) => layersOf(caller, inner));
  const layer = part as Layer;
  if (layer?.type === 'sum' || Object.hasOwn(LAYER_TYPES, layer?.type)) return [layer];
  throw new TypeError(
    `${caller}: expected layers such as dense() and relu(), got ${describe(part)}${typeof part === 'function' ? '. Call it' : ''}.`,
  );
}

/** A whole network of these parts in order. It refuses one that makes no sense. */
export function serial(...parts: Part[]): Network {
  return new Network(layersOf('serial', parts));
}

/** The sum of branches, each an array of layers, that all take the same input. An empty one is the identity. */
export function parallel(...branches: Part[]): SumLayer {
  if (branches.length < 2) throw new RangeError(`parallel: expected at least 2 branches, got ${branches.length}.`);
  return { type: 'sum', branches: branches.map((branch) => layersOf('parallel', branch)) };
}

/** The input plus what these parts make of it. They must end with weights. */
export function residual(...parts: Part[]): SumLayer {
  return { type: 'sum', branches: [layersOf('residual', parts), []] };
}

/** These parts `times` over, with fresh weights each time. */
export function repeat(times: number, ...parts: Part[]): Layer[] {
  const layers = layersOf('repeat', parts);
  readOptions(
    'repeat',
    { times },
    { times: is.integer(0, Math.floor(MAX_LAYERS / Math.max(1, layers.length))).needed() },
  );
  return Array.from({ length: times }, () => layers).flat();
}

import type { ArrayInput } from '@bochner/numerics';
import { gramMatrices } from '../engine/gram.js';
import type { KernelMatrix } from '../kernel-matrix.js';
import { Kernel, NETWORK_MATRICES } from '../kernel.js';
import type { Layer, NetworkDescription } from '../layers/layer.js';

/** An architecture, with the two kernels of its infinitely wide limit. */
export class Network {
  readonly description: NetworkDescription;
  /** The covariance of the outputs at initialisation. */
  readonly nngp: Kernel;
  /** The neural tangent kernel, which drives gradient descent. */
  readonly ntk: Kernel;

  constructor(layers: readonly Layer[]) {
    this.description = { version: 1, layers };
    this.nngp = new Kernel({ type: 'nngp', network: this.description });
    this.ntk = new Kernel({ type: 'ntk', network: this.description });
  }

  /** Both kernels between the examples in `x` and those in `z`, or among those in `x`, for the price of one. */
  kernels(x: ArrayInput, z?: ArrayInput): { nngp: KernelMatrix; ntk: KernelMatrix } {
    const [nngp, ntk] = gramMatrices('kernels', this.description, Object.values(NETWORK_MATRICES), x, z);
    return { nngp, ntk };
  }
}

import type { ArrayInput } from '@bochner/numerics';
import { gramMatrices } from './engine/gram.js';
import type { KernelMatrix } from './kernel-matrix.js';
import type { NetworkDescription } from './layers/layer.js';

/** A kernel as versioned JSON. */
export interface KernelDescription {
  type: 'nngp' | 'ntk';
  network: NetworkDescription;
}

export const NETWORK_MATRICES = { nngp: { index: 0, name: 'NNGP' }, ntk: { index: 1, name: 'NTK' } };

/** A positive semi-definite function of two inputs. */
export class Kernel {
  readonly description: KernelDescription;

  constructor(description: KernelDescription) {
    this.description = description;
  }

  /** The kernel between the examples in `x` and those in `z`, or among those in `x`. */
  gram(x: ArrayInput, z?: ArrayInput): KernelMatrix {
    return gramMatrices('gram', this.description.network, [NETWORK_MATRICES[this.description.type]], x, z)[0];
  }
}

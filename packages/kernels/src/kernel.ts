import { type ArrayInput, describe, is, toExamples } from '@bochner/numerics';
import { type DensityOptions, type SpectralDensity, spectralDensityOf } from './analysis/spectral-density.js';
import type { Description } from './engine/description.js';
import { gramMatrices, prepareFinite } from './engine/gram.js';
import type { KernelMatrix } from './kernel-matrix.js';

/** A positive semi-definite function of two inputs. */
export class Kernel {
  /** The version of the form of `description`. */
  readonly version = 1;
  /** What a figure calls it. */
  readonly name: string;
  readonly description: Description;

  constructor(name: string, description: Description) {
    this.name = name;
    this.description = description;
  }

  /** The kernel between the examples in `x` and those in `z`, or among those in `x`. */
  gram(x: ArrayInput, z?: ArrayInput): KernelMatrix {
    return gramMatrices('gram', this.description, [this.name], x, z)[0];
  }

  /** The kernel of each example with itself. */
  diagonal(x: ArrayInput): Float64Array {
    return prepareFinite('diagonal', this.description, [toExamples('diagonal: x', x)]).diagonals[0][0];
  }

  plus(other: Kernel): Kernel {
    const parts = [this.description, requireKernel('plus', other).description];
    return new Kernel(`${this.name} + ${other.name}`, { type: 'combination', operation: 'sum', parts, scale: 1 });
  }

  /** The product with another kernel, or with a positive number. */
  times(other: Kernel | number): Kernel {
    if (typeof other === 'number' && !is.positive.accepts(other))
      throw new RangeError(`times: a number must be positive, got ${other}.`);
    if (typeof other === 'number')
      return new Kernel(this.name, {
        type: 'combination',
        operation: 'product',
        parts: [this.description],
        scale: other,
      });
    const parts = [this.description, requireKernel('times', other).description];
    return new Kernel(`${this.name} × ${other.name}`, { type: 'combination', operation: 'product', parts, scale: 1 });
  }

  /** For a stationary kernel of one input: the one-sided spectrum of its process, sampled at the rate `fs`. */
  spectralDensity(options: DensityOptions = {}): SpectralDensity {
    return spectralDensityOf(this, options);
  }
}

export function requireKernel(caller: string, value: Kernel): Kernel {
  if (value instanceof Kernel) return value;
  throw new TypeError(`${caller}: expected a kernel such as net.ntk or matern(), got ${describe(value)}.`);
}

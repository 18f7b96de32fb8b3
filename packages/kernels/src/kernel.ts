import { type ArrayInput, describe, is, toExamples } from '@bochner/numerics';
import { type SpectralDensityOptions, type SpectralDensity, spectralDensityOf } from './analysis/spectral-density.js';
import { type Combination, termCount } from './classical/combination.js';
import type { KernelDescription } from './engine/description.js';
import { gramMatrices, prepareFinite } from './engine/gram.js';
import type { KernelMatrix } from './kernel-matrix.js';

const MOST_TERMS = 500;

/** A positive semi-definite function of two inputs. */
export class Kernel {
  /** The version of the form of `description`. */
  readonly version = 1;
  /** What a figure calls it. */
  readonly name: string;
  /** The kernel as plain data, which is what workers, jobs and saved results get. */
  readonly description: KernelDescription;

  /** @internal */
  constructor(name: string, description: KernelDescription) {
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

  /** The sum with another kernel. */
  plus(other: Kernel): Kernel {
    return combined('plus', 'sum', this, other);
  }

  /** The product with another kernel, or with a positive number. */
  times(other: Kernel | number): Kernel {
    if (typeof other !== 'number') return combined('times', 'product', this, other);
    const own = this.description;
    const unscaled: Combination =
      own.type === 'combination' ? own : { type: 'combination', operation: 'product', parts: [own], scale: 1 };
    const scale = unscaled.scale * other;
    if (is.positive.accepts(scale)) return new Kernel(this.name, { ...unscaled, scale });
    throw new RangeError(`times: a number must be positive and keep the kernel finite, got ${other}.`);
  }

  /** For a stationary kernel of one input: the one-sided spectrum of its process, sampled at the rate `fs`. */
  spectralDensity(options: SpectralDensityOptions = {}): SpectralDensity {
    return spectralDensityOf(this, options);
  }
}

function combined(caller: string, operation: Combination['operation'], first: Kernel, second: Kernel): Kernel {
  const parts = [first.description, requireKernel(caller, second).description];
  const description: Combination = { type: 'combination', operation, parts, scale: 1 };
  if (termCount(description) > MOST_TERMS)
    throw new RangeError(`${caller}: a kernel may be made of at most ${MOST_TERMS} others.`);
  return new Kernel(`${first.name} ${operation === 'sum' ? '+' : '×'} ${second.name}`, description);
}

export function requireKernel(caller: string, value: Kernel): Kernel {
  if (value instanceof Kernel) return value;
  throw new TypeError(`${caller}: expected a kernel such as net.ntk or matern(), got ${describe(value)}.`);
}

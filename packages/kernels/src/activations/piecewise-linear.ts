import { readOptions } from '@bochner/numerics';
import {
  type Activation,
  type ActivationLayer,
  defineFamily,
  closedForm,
  inverseRoot,
  isConstant,
} from './activation.js';
import { applyInSimd } from './values.js';

/** a · min(x, 0) + b · max(x, 0). */
function piecewiseLinear({ a, b }: { a: number; b: number }): Activation {
  const bend = (b - a) ** 2;
  return {
    at: (x) => x * (x > 0 ? b : a),
    slopeAt: (x) => (x > 0 ? b : a),
    applyAll: (values, slopes) => applyInSimd('applyPiecewiseLinear', values, slopes, a, b),
    expectations: (variances, scale) =>
      closedForm(
        'relu',
        [(scale * bend) / (2 * Math.PI), scale * (a * b + bend / 4)],
        variances,
        inverseRoot,
        Math.sqrt,
      ),
  };
}

const layer = defineFamily('piecewiseLinear', piecewiseLinear);

/** max(x, 0). A deep network of them keeps its variance at a `weightStd` of √2. */
export function relu(): ActivationLayer {
  return layer('relu', { a: 0, b: 1 });
}

/** x above zero, and slope · x below. The slope defaults to 0.01. */
export function leakyRelu(options: { slope?: number } = {}): ActivationLayer {
  return layer('leakyRelu', { a: readOptions('leakyRelu', options, { slope: isConstant.or(0.01) }).slope, b: 1 });
}

/** |x|. */
export function abs(): ActivationLayer {
  return layer('abs', { a: -1, b: 1 });
}

/** a · min(x, 0) + b · max(x, 0). Both slopes must be given. */
export function abRelu(options: { a: number; b: number }): ActivationLayer {
  return layer('abRelu', readOptions('abRelu', options, { a: isConstant.needed(), b: isConstant.needed() }));
}

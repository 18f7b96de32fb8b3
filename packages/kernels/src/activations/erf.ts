import { erf as erfAt, readOptions, SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/erf-values.js';
import {
  type Activation,
  type ActivationLayer,
  defineFamily,
  type ActivationOptions,
  closedForm,
  SHAPING,
} from './activation.js';

// Training takes millions of values and slopes. Taylor polynomials about close nodes give both, to 1e-12, several times faster.
const NODES_PER_UNIT = 128;
const FLAT_FROM = 6;
const MIDDLE = FLAT_FROM * NODES_PER_UNIT;
const TERMS = 6;

const CHUNK = 1024;

const simd = new SimdModule<{ applyErf(...numbers: number[]): void }>(binaries);
let scratch: Float64Array[] | undefined;

function tableAndBuffers(): Float64Array[] {
  const [table, ...buffers] = simd.scratch(TERMS * (2 * MIDDLE + 1), CHUNK, CHUNK);
  for (let node = 0; node <= 2 * MIDDLE; node++) {
    const x = (node - MIDDLE) / NODES_PER_UNIT;
    const terms = [erfAt(x), (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x)];
    // From f″ = −2x f′.
    for (let k = 0; terms.length < TERMS; k++)
      terms.push((-2 * (x * (k + 1) * terms[k + 1] + k * terms[k])) / ((k + 1) * (k + 2)));
    table.set(terms, TERMS * node);
  }
  return [table, ...buffers];
}

function applyErf(values: Float64Array, slopes: Float64Array, a: number, b: number, c: number): void {
  const [table, ownValues, ownSlopes] = (scratch ??= tableAndBuffers());
  for (let start = 0; start < values.length; start += CHUNK) {
    const part = values.subarray(start, start + CHUNK);
    ownValues.set(part);
    simd.functions.applyErf(
      ownValues.byteOffset,
      ownSlopes.byteOffset,
      part.length,
      table.byteOffset,
      NODES_PER_UNIT,
      FLAT_FROM,
      a,
      b,
      c,
    );
    part.set(ownValues.subarray(0, part.length));
    slopes.set(ownSlopes.subarray(0, part.length), start);
  }
}

/** a · erf(b x) + c. */
function scaledErf({ a, b, c }: { a: number; b: number; c: number }): Activation {
  const offset = 1 / (2 * b * b);
  return {
    at: (x) => a * erfAt(b * x) + c,
    slopeAt: (x) => ((2 * a * b) / Math.sqrt(Math.PI)) * Math.exp(-((b * x) ** 2)),
    applyAll: (values, slopes) => applyErf(values, slopes, a, b, c),
    expectations: (variances, scale) =>
      closedForm(
        'erf',
        [(2 * scale * a * a) / Math.PI, offset, scale * c * c],
        variances,
        (q) => 1 / Math.sqrt(offset + q),
      ),
  };
}

const layer = defineFamily('erf', scaledErf);

/** a · erf(b x) + c, with the defaults 1, 1 and 0. It is shaped like tanh, and its kernels have a closed form. */
export function erf(options: ActivationOptions = {}): ActivationLayer {
  return layer('erf', readOptions('erf', options, SHAPING));
}

/** The erf that comes closest to the sigmoid, and is quicker. */
export function sigmoidLike(): ActivationLayer {
  return layer('sigmoidLike', { a: 0.5, b: 1 / 2.4020563531719796, c: 0.5 });
}

// Activations and their derivatives at many values, in SIMD, for training finite networks.
import { erf, SimdModule } from '@bochner/numerics';
import { binaries } from '../generated/values.js';

type Routine = 'applyErf' | 'applyTanh' | 'applyPiecewiseLinear';

// Taylor polynomials about close nodes give erf and its slope to 1e-12, several times faster than a library.
const NODES_PER_UNIT = 128;
const FLAT_FROM = 6;
const MIDDLE = FLAT_FROM * NODES_PER_UNIT;
const TERMS = 6;

const CHUNK = 2048;

const simd = new SimdModule<Record<Routine, (...numbers: number[]) => void>>(binaries);
let scratch: Float64Array[] | undefined;
let hasTable = false;

function arrays(): Float64Array[] {
  return (scratch ??= simd.scratch(CHUNK, CHUNK, TERMS * (2 * MIDDLE + 1), CHUNK, CHUNK));
}

/** Room for some values and their slopes, where they are worked on without a copy. */
export function activationRoom(): Float64Array[] {
  return arrays().slice(3);
}

function erfTable(): Float64Array {
  const [, , table] = arrays();
  for (let node = 0; !hasTable && node <= 2 * MIDDLE; node++) {
    const x = (node - MIDDLE) / NODES_PER_UNIT;
    const terms = [erf(x), (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x)];
    // From f″ = −2x f′.
    for (let k = 0; terms.length < TERMS; k++)
      terms.push((-2 * (x * (k + 1) * terms[k + 1] + k * terms[k])) / ((k + 1) * (k + 2)));
    table.set(terms, TERMS * node);
  }
  hasTable = true;
  return table;
}

/** Replaces the values and writes the slopes by a routine of `assembly/values.ts`. */
export function applyInSimd(
  routine: Routine,
  values: Float64Array,
  slopes: Float64Array,
  ...parameters: number[]
): void {
  const [ownValues, ownSlopes] = arrays();
  if (values.buffer === ownValues.buffer && slopes.buffer === ownValues.buffer)
    return simd.functions[routine](values.byteOffset, slopes.byteOffset, values.length, ...parameters);
  for (let start = 0; start < values.length; start += CHUNK) {
    const part = values.subarray(start, start + CHUNK);
    ownValues.set(part);
    simd.functions[routine](ownValues.byteOffset, ownSlopes.byteOffset, part.length, ...parameters);
    part.set(ownValues.subarray(0, part.length));
    slopes.set(ownSlopes.subarray(0, part.length), start);
  }
}

/** For a · erf(b x) + c. */
export function applyErf(values: Float64Array, slopes: Float64Array, a: number, b: number, c: number): void {
  applyInSimd('applyErf', values, slopes, erfTable().byteOffset, NODES_PER_UNIT, FLAT_FROM, a, b, c);
}

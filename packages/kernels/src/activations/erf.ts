import { erf } from '@bochner/numerics';
import { type Activation, closedForm } from './activation.js';

// Training takes millions of values and slopes. Taylor polynomials about close nodes give both, to 1e-12, several times faster.
const NODES_PER_UNIT = 128;
const FLAT_FROM = 6;
const MIDDLE = FLAT_FROM * NODES_PER_UNIT;
const TERMS = 6;

let taylor: Float64Array | undefined;

function taylorTable(): Float64Array {
  const table = new Float64Array(TERMS * (2 * MIDDLE + 1));
  for (let node = 0; node <= 2 * MIDDLE; node++) {
    const x = (node - MIDDLE) / NODES_PER_UNIT;
    const terms = [erf(x), (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x)];
    // From f″ = −2x f′.
    for (let k = 0; terms.length < TERMS; k++)
      terms.push((-2 * (x * (k + 1) * terms[k + 1] + k * terms[k])) / ((k + 1) * (k + 2)));
    table.set(terms, TERMS * node);
  }
  return table;
}

function applyErf(values: Float64Array, slopes: Float64Array, a: number, b: number, c: number): void {
  const t = (taylor ??= taylorTable());
  for (let i = 0; i < values.length; i++) {
    let x = b * values[i];
    if (Math.abs(x) > FLAT_FROM) x = x > 0 ? FLAT_FROM : -FLAT_FROM;
    const node = (x * NODES_PER_UNIT + (MIDDLE + 0.5)) | 0;
    const h = x - (node - MIDDLE) / NODES_PER_UNIT;
    const k = TERMS * node;
    values[i] = a * (t[k] + h * (t[k + 1] + h * (t[k + 2] + h * (t[k + 3] + h * (t[k + 4] + h * t[k + 5]))))) + c;
    slopes[i] = a * b * (t[k + 1] + h * (2 * t[k + 2] + h * (3 * t[k + 3] + h * (4 * t[k + 4] + h * 5 * t[k + 5]))));
  }
}

/** a · erf(b x) + c. */
export function scaledErf({ a, b, c }: { a: number; b: number; c: number }): Activation {
  const offset = 1 / (2 * b * b);
  return {
    at: (x) => a * erf(b * x) + c,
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

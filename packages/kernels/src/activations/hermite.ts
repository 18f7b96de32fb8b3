// For a smooth φ, E[φ(u) φ(v)] = Σ hₖ(q₁) hₖ(q₂) ρᵏ, where hₖ(q) are the Hermite coefficients of ξ ↦ φ(√q ξ).
// They belong to an input and not to a pair, so an entry costs one Horner loop.
import { block, type Block, checkpoint, extent, multiply, rowOf, sum } from '@bochner/numerics';
import { allocateTerms, closedForm, type Expectations, termIndex } from './activation.js';

const MAX_COEFFICIENTS = 4400;
export const MOST_SERIES_TERMS = MAX_COEFFICIENTS + 1;
const FEWEST_COEFFICIENTS = 32;
// Relative to E[φ′²]: what the last quarter of the coefficients may add. The rest of the series then adds far less.
const TOLERANCE = 2e-8;
const SMALLEST_VARIANCE = 1e-16;
const REACH = 13;
const INPUTS_PER_PRODUCT = 256;
const PROBES = 6;

interface Rule {
  nodes: Float64Array;
  /** A row for each node: its trapezoid weight, times the normal density, times each normalised Hermite polynomial. */
  weights: Block;
}

const rules = new Map<number, Rule>();

function ruleFor(count: number): Rule {
  if (rules.has(count)) return rules.get(count)!;
  // The k-th polynomial oscillates at up to √k, and so does a function that the series resolves.
  const step = Math.PI / (Math.sqrt(count) + 5);
  const half = Math.ceil(REACH / step);
  const nodes = new Float64Array(2 * half + 1).map((_, index) => (index - half) * step);
  const weights = block(nodes.length, count);
  nodes.forEach((x, node) => {
    const row = rowOf(weights, node);
    row[0] = (step * Math.exp((-x * x) / 2)) / Math.sqrt(2 * Math.PI);
    for (let k = 1; k < count; k++)
      row[k] = (x * row[k - 1] - (k > 1 ? Math.sqrt(k - 1) * row[k - 2] : 0)) / Math.sqrt(k);
  });
  rules.set(count, { nodes, weights });
  return { nodes, weights };
}

function coefficientsOf(at: (x: number) => number, deviations: Float64Array, count: number): Block {
  const { nodes, weights } = ruleFor(count);
  const samples = block(deviations.length, nodes.length);
  // Taking φ(0) off keeps rounding out of the small coefficients.
  const centre = at(0);
  for (let row = 0, sampled = 0; row < deviations.length; row++) {
    // Inputs are often scaled to one norm.
    if (row > 0 && Math.abs(deviations[row] / deviations[sampled] - 1) < 1e-14) {
      rowOf(samples, row).set(rowOf(samples, sampled));
      continue;
    }
    sampled = row;
    for (let node = 0; node < nodes.length; node++)
      samples.data[row * nodes.length + node] = at(deviations[row] * nodes[node]) - centre;
  }
  const coefficients = multiply(samples, weights);
  for (let row = 0; row < deviations.length; row++) coefficients.data[row * count] += centre;
  return coefficients;
}

/** How many coefficients hold the function at all deviations up to `largest`, or nothing if too many would be needed. */
export function coefficientsNeeded(at: (x: number) => number, largest: number): number | undefined {
  const probes = new Float64Array(PROBES).map((_, index) => (largest * (index + 1)) / PROBES);
  for (let count = FEWEST_COEFFICIENTS; count <= MAX_COEFFICIENTS; count = 2 * Math.round(count / Math.SQRT2)) {
    const coefficients = coefficientsOf(at, probes, count);
    const hasConverged = probes.every((_, probe) => {
      const shares = rowOf(coefficients, probe).map((h, k) => k * h * h);
      const total = (from: number): number => sum(shares.subarray(from));
      return total(Math.floor(0.75 * count)) <= TOLERANCE * total(0) + 1e-26;
    });
    if (hasConverged) return count;
  }
  return undefined;
}

export function byQuadrature(variances: Float64Array, scale: number): Expectations {
  return closedForm('quadrature', [scale], variances, (q) => q);
}

/** By the series, or by quadrature where the variance is too large for it. */
export function bySeries(at: (x: number) => number, variances: Float64Array, scale: number): Expectations {
  const deviations = variances.map((variance) => Math.sqrt(Math.max(SMALLEST_VARIANCE, variance)));
  const needed = coefficientsNeeded(at, extent(deviations)[1]);
  if (!needed) return byQuadrature(variances, scale);
  const count = needed + 1;
  const terms = allocateTerms(variances.length, count);
  for (let first = 0; first < variances.length; first += INPUTS_PER_PRODUCT) {
    checkpoint();
    const { data, rows } = coefficientsOf(at, deviations.subarray(first, first + INPUTS_PER_PRODUCT), needed);
    for (let row = 0; row < rows; row++) {
      const start = termIndex(first + row, 0, count);
      terms[start] = 1 / deviations[first + row];
      for (let k = 0; k < needed; k++) terms[start + 2 * k + 2] = data[row * needed + k];
    }
  }
  return { formula: 'hermite', parameters: [scale], terms, count };
}

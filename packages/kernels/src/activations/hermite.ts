// For a smooth φ, E[φ(u) φ(v)] = Σ hₖ(q₁) hₖ(q₂) ρᵏ, where hₖ(q) are the Hermite coefficients of ξ ↦ φ(√q ξ).
// They belong to an input and not to a pair, so an entry costs one Horner loop.
import { block, type Block, checkpoint, extent, multiply, rowOf, sum, tabulate } from '@bochner/numerics';
import { type Activation, allocateTerms, closedForm, type Expectations, termIndex } from './activation.js';

const MAX_COEFFICIENTS = 4400;
export const MOST_SERIES_TERMS = MAX_COEFFICIENTS + 1;
const FEWEST_COEFFICIENTS = 32;
// Relative to E[φ′²]: what the last quarter of the coefficients may add. The rest of the series then adds far less.
const TOLERANCE = 2e-8;
// Nearer to zero a function's samples drown in rounding, and its series is scaled down from here.
const SMALLEST_SAMPLED = 1e-8;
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

/** A row for each deviation. `unit` is the distance over which the function bends. */
export function coefficientsOf(at: (x: number) => number, given: Float64Array, count: number, unit = 1): Block {
  const deviations = given.map((deviation) => Math.max(SMALLEST_SAMPLED * unit, deviation));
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
  for (let row = 0; row < deviations.length; row++) {
    const ratio = given[row] / deviations[row];
    for (let k = 0; ratio < 1 && k < count; k++) coefficients.data[row * count + k] *= ratio ** (k || 2);
    coefficients.data[row * count] += centre;
  }
  return coefficients;
}

/** The lengths that a series may have. They are even, and few, since each needs a rule of its own. */
export function seriesLengths(fewest: number, most: number): number[] {
  const lengths = [];
  for (let count = FEWEST_COEFFICIENTS; count <= most; count = 2 * Math.round(count / Math.SQRT2))
    if (count >= fewest) lengths.push(count);
  return lengths;
}

/** Whether the last of these terms of a series for E[φ′²] are negligible beside its `total`. */
export function hasDiedAway(terms: Float64Array, total = sum(terms)): boolean {
  return sum(terms.subarray(Math.floor(0.75 * terms.length))) <= TOLERANCE * total + 1e-26;
}

/** The first of `lengths` that is enough at every deviation up to `largest`, which is tried alone first. */
export function firstEnough(
  lengths: number[],
  largest: number,
  seriesAt: (deviations: Float64Array, length: number) => Block,
  isEnough: (series: Float64Array) => boolean,
): number | undefined {
  const trials = [Float64Array.of(largest), tabulate(PROBES - 1, (index) => (largest * (index + 1)) / PROBES)];
  return lengths.find((length) =>
    trials.every((deviations) => {
      const series = seriesAt(deviations, length);
      return deviations.every((_, row) => isEnough(rowOf(series, row)));
    }),
  );
}

/** How many coefficients hold the function at all deviations up to `largest`, or nothing if too many would be needed. */
export function coefficientsNeeded(at: (x: number) => number, largest: number): number | undefined {
  return firstEnough(
    seriesLengths(0, MAX_COEFFICIENTS),
    largest,
    (deviations, length) => coefficientsOf(at, deviations, length),
    (series) => hasDiedAway(tabulate(series.length, (k) => k * series[k] ** 2)),
  );
}

/** For each input the inverse of its deviation, and then the `length` numbers of its row of `rowsAt`. */
export function seriesTerms(
  deviations: Float64Array,
  length: number,
  rowsAt: (deviations: Float64Array) => Block,
): Pick<Expectations, 'terms' | 'count'> {
  const count = length + 1;
  const terms = allocateTerms(deviations.length, count);
  for (let first = 0; first < deviations.length; first += INPUTS_PER_PRODUCT) {
    checkpoint();
    const { data, rows } = rowsAt(deviations.subarray(first, first + INPUTS_PER_PRODUCT));
    for (let row = 0; row < rows; row++) {
      const start = termIndex(first + row, 0, count);
      terms[start] = 1 / deviations[first + row];
      for (let k = 0; k < length; k++) terms[start + 2 * k + 2] = data[row * length + k];
    }
  }
  return { terms, count };
}

export function byQuadrature(variances: Float64Array, scale: number): Expectations {
  return closedForm('quadrature', [scale], variances, (q) => q);
}

export function deviationsOf(variances: Float64Array): Float64Array {
  return variances.map((variance) => Math.sqrt(Math.max(1e-300, variance)));
}

export function bySeries(
  at: (x: number) => number,
  needed: number,
  variances: Float64Array,
  scale: number,
  unit = 1,
): Expectations {
  const terms = seriesTerms(deviationsOf(variances), needed, (part) => coefficientsOf(at, part, needed, unit));
  return { formula: 'hermite', parameters: [scale], ...terms };
}

/** An activation that is known only by its values and slopes. It refuses a variance at which it is too sharp for a series. */
export function smoothActivation(at: (x: number) => number, slopeAt: (x: number) => number): Activation {
  return {
    at,
    slopeAt,
    mostTerms: MOST_SERIES_TERMS,
    expectations(variances, scale) {
      const [, largest] = extent(deviationsOf(variances));
      const needed = coefficientsNeeded(at, largest);
      if (needed) return bySeries(at, needed, variances, scale);
      throw new RangeError(
        `activation: at a variance of ${(largest ** 2).toPrecision(3)} the function is too sharp for its series. Scale the inputs down, or list where it bends in kinks.`,
      );
    },
  };
}
